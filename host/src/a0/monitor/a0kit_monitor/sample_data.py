"""What a user has in A0 before any plugin comes, and what is left of it."""

import asyncio
import contextlib
import importlib
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from agent import AgentContext
from helpers import persist_chat, plugins, settings

USER = Path("/a0/usr")
CHAT_ID, CHAT, MESSAGE = "holidays", "Holiday plans", "Find me a quiet island for June."
MEMORY = "Grandmother bakes rye bread on Sundays."
TASK = "Leap day greetings"
TASKS = USER / "scheduler/tasks.json"
# A0 makes up the id of a task's chat. The note outlasts a restart, and the task itself.
TASK_ID = Path("/.a0kit/sample-task.json")
FILE = USER / "workdir/shopping.txt"
SETTING, VALUE = "workdir_max_depth", 6
PLUGIN = USER / "plugins/garden_diary"
PLUGIN_FILES = {
    "plugin.yaml": "name: garden_diary\ntitle: Garden Diary\ndescription: Keeps track of the beds.\nversion: 1.0.0\n",
    "default_config.yaml": "beds: 1\n",
    "config.json": '{"beds": 4}',
}


def requests() -> list[tuple[str, object]]:
    """What A0's API makes best. The host sends these before it calls `add`."""
    schedule = {"minute": "0", "hour": "3", "day": "29", "month": "2", "weekday": "*"}
    return [
        ("/api/chat_create", {"new_context": CHAT_ID}),
        ("/api/scheduler_task_create", {"name": TASK, "prompt": "Write to Grandmother.", "schedule": schedule}),
    ]


def add(*, has_model: bool) -> list[str]:
    """Gives the errors of those parts that this A0 has no means for."""
    errors = []
    for part in (_add_chat, _note_task, _add_file, _add_setting, _add_plugin, *([_add_memory] if has_model else [])):
        try:
            part()
        except Exception as error:  # noqa: BLE001 - the rest is still worth having
            errors.append(f"{part.__name__}: {error!r}")
    return errors


def _add_chat() -> None:
    chat = AgentContext.get(CHAT_ID)
    chat.name = CHAT
    chat.log.log(type="user", content=MESSAGE)
    persist_chat.save_tmp_chat(chat)


def _note_task() -> None:
    TASK_ID.write_text(json.dumps(json.loads(TASKS.read_text())["tasks"][-1]["uuid"]))


def _add_file() -> None:
    FILE.parent.mkdir(exist_ok=True)
    FILE.write_text("flour\nyeast\n")


def _add_setting() -> None:
    settings.set_settings_delta({SETTING: VALUE})


def _add_plugin() -> None:
    PLUGIN.mkdir(parents=True)
    for name, text in PLUGIN_FILES.items():
        (PLUGIN / name).write_text(text)
    plugins.after_plugin_change()


def _add_memory() -> None:
    async def save() -> None:
        memories = importlib.import_module("plugins._memory.helpers.memory").Memory
        memory = await memories.get(AgentContext.get(CHAT_ID).agent0)
        await memory.insert_text(MEMORY, {"area": "main", "a0kit": True})

    # This thread's event loop is busy with the request.
    with ThreadPoolExecutor() as other_thread:
        other_thread.submit(asyncio.run, save()).result()


def items() -> list[dict[str, str | None]]:
    """A0 and plugins may add to the files that they share, so only the user's part of those is read."""
    task_id = json.loads(TASK_ID.read_text()) if TASK_ID.exists() else ""
    chats = [(f"chat `{CHAT}`", CHAT_ID, MESSAGE), (f"chat of the task `{TASK}`", task_id, TASK)]
    return [
        *(_item(name, USER / "chats" / chat / "chat.json", _holding(text)) for name, chat, text in chats),
        _item(f"memory `{MEMORY}`", USER / "memory/default/index.pkl", _holding(MEMORY)),
        _item(f"scheduled task `{TASK}`", TASKS, _task),
        _item(f"file `{FILE.name}` in the work folder", FILE),
        _item(f"setting `{SETTING}`", USER / "settings.json", lambda it: json.loads(it)[SETTING], key=SETTING),
        _item(f"plugin `{PLUGIN.name}`", PLUGIN / "plugin.yaml", lambda it: (it, (PLUGIN / ".toggle-0").exists())),
        _item(f"config of the plugin `{PLUGIN.name}`", PLUGIN / "config.json", json.loads),
    ]


def _holding(text: str) -> Callable[[bytes], bool | None]:
    return lambda content: text.encode() in content or None


def _task(content: bytes) -> object:
    tasks = (task for task in json.loads(content)["tasks"] if task["name"] == TASK)
    return next(((task["prompt"], task["schedule"]["month"], task.get("state") == "disabled") for task in tasks), None)


def _item(name: str, path: Path, part: Callable[[bytes], Any] = bytes, key: str | None = None) -> dict[str, str | None]:
    content = None
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        content = part(path.read_bytes())
    return {"name": name, "path": str(path), "key": key, "content": None if content is None else repr(content)}
