"""The files of the agent's memory, which the first chat message creates."""

import pickle
from pathlib import Path
from typing import Any

from helpers import files

INDEX = Path("/a0/usr/memory/default/index.pkl")


class Document:
    def __init__(self, metadata: dict[str, Any]) -> None:
        self.metadata = metadata

    def __getstate__(self) -> dict[str, Any]:
        """As pydantic pickles a model."""
        return {"__dict__": vars(self)}


class Docstore:
    def __init__(self, documents: list[Document]) -> None:
        self._dict = dict(enumerate(documents))


class Memory:
    @classmethod
    async def get(cls, agent: object) -> "Memory":
        return cls()

    async def insert_text(self, text: str, metadata: dict[str, Any]) -> None:
        initialize()
        INDEX.write_bytes(pickle.dumps((Docstore([Document({**metadata, "text": text})]), {})))


def initialize(*areas: str) -> None:
    """Loads the knowledge base, and saves one more text in each of these areas."""
    for folder in ("knowledge/fragments", "usr/knowledge/fragments"):
        files.create_dir(folder)
    for name in ("embedding.json", "index.faiss", "index.faiss.sha256", "knowledge_import.json"):
        files.write_file(f"usr/memory/default/{name}", "{}")
    files.write_file("tmp/memory/embeddings/model_1", "[1.0]")
    documents = [Document({"area": "main", "knowledge_source": True}), *(Document({"area": it}) for it in areas)]
    INDEX.write_bytes(pickle.dumps((Docstore(documents), {})))
