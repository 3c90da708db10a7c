"""The notes, and the settings that limit them."""

import json
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from helpers import plugins

FILE = Path(__file__).parents[1] / "data" / "notes.json"
SECONDS_PER_DAY = 24 * 60 * 60


@dataclass
class Note:
    text: str
    pinned_at: float


def settings() -> dict[str, Any]:
    """A0 does not merge what a user saved with the defaults, so that happens here."""
    return plugins.get_default_plugin_config("pinned_notes") | plugins.get_plugin_config("pinned_notes")


def load() -> list[Note]:
    if not FILE.exists():
        return []
    return [Note(**fields) for fields in json.loads(FILE.read_text())]


def save(notes: list[Note]) -> None:
    FILE.parent.mkdir(exist_ok=True)
    FILE.write_text(json.dumps([asdict(note) for note in notes]))


def pin(text: str) -> None:
    others = [note for note in load() if note.text != text]
    notes = [*others, Note(text, time.time())]
    save(notes[-int(settings()["max_notes"]) :])


def unpin(text: str) -> bool:
    """Returns whether there was such a note."""
    notes = load()
    kept = [note for note in notes if note.text != text]
    save(kept)
    return len(kept) < len(notes)


def expired() -> list[Note]:
    oldest = time.time() - float(settings()["keep_days"]) * SECONDS_PER_DAY
    return [note for note in load() if note.pinned_at < oldest]


def as_markdown(notes: list[Note]) -> str:
    return "\n".join(f"- {note.text}" for note in notes)
