"""What A0 fills its own files from."""

import ctypes
import json
import os
import pickle
import re
import sys
from pathlib import Path
from typing import Any


class Stub:
    """Stands for every class in a pickle, so that reading it imports and runs nothing."""

    def __init__(self, *_: object) -> None:
        self.state: Any = None

    def __setstate__(self, state: object) -> None:
        self.state = state


class StubUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type[Stub]:
        return Stub


def foreign_memories(index: str) -> int | None:
    """How many texts are not the user's, not from A0's knowledge files and not what it memorizes of a chat."""
    try:
        with open(index, "rb") as file:
            store, _ = StubUnpickler(file).load()
        texts = [text.state["__dict__"]["metadata"] for text in store.state["_dict"].values()]
        saved = (it for it in texts if not it.get("knowledge_source") and not it.get("a0kit"))
        return sum(it.get("area") not in ("fragments", "solutions") for it in saved)
    except Exception:  # noqa: BLE001 - a plugin may have written anything there
        return None


def root_has_a0s_password() -> bool:
    try:
        dotenv, shadow = (Path(path).read_bytes() for path in ("/a0/usr/.env", "/etc/shadow"))
        crypt = ctypes.CDLL("libcrypt.so.1").crypt
    except OSError:
        return False
    crypt.restype = ctypes.c_char_p
    passwords = re.findall(rb"^ROOT_PASSWORD=(.*)$", dotenv, re.MULTILINE)
    hashes = re.findall(rb"^root:([^:]*):", shadow, re.MULTILINE)
    return any(crypt(password, hashed) == hashed for password in passwords for hashed in hashes)


question = json.load(sys.stdin)
answer = {
    "environment": {name: os.fsencode(value).decode(errors="replace") for name, value in os.environ.items()},
    "foreign_memories": foreign_memories(question["memories"]),
    "root_has_a0s_password": root_has_a0s_password(),
}
print(json.dumps(answer))
