"""A few of A0's settings."""

import json
import os
from typing import Any

from helpers import files

SETTINGS_FILE = "usr/settings.json"
DEFAULTS = {"agent_profile": "agent0", "update_check_enabled": True, "workdir_path": "/a0/usr/workdir"}


def get_default_value(name: str, value: Any) -> Any:
    """`A0_SET_<name>` replaces a default, read as the default's type."""
    text = os.environ.get(f"A0_SET_{name}")
    if text is None:
        return value
    if isinstance(value, bool):
        return text.lower() in ("true", "1", "yes", "on")
    return text if isinstance(value, str) else json.loads(text)


def get_settings() -> dict[str, Any]:
    defaults = {name: get_default_value(name, value) for name, value in DEFAULTS.items()}
    saved: dict[str, Any] = json.loads(files.read_file(SETTINGS_FILE)) if files.exists(SETTINGS_FILE) else {}
    return defaults | saved


def set_settings(settings: dict[str, Any]) -> None:
    files.write_file(SETTINGS_FILE, json.dumps(settings))


def set_settings_delta(delta: dict[str, Any]) -> None:
    set_settings(get_settings() | delta)
