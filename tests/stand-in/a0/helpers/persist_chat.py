"""The folder of each chat that has had a turn."""

import json
from typing import Any

from helpers import files


def save_tmp_chat(context: Any) -> None:
    chat = {"id": context.id, "name": context.name, "log": [str(item.content) for item in context.log.logs]}
    files.write_file(f"usr/chats/{context.id}/chat.json", json.dumps(chat))


def remove_chat(ctxid: str) -> None:
    files.delete_dir(f"usr/chats/{ctxid}")
