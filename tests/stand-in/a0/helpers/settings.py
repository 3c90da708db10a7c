"""A few of A0's settings."""

import ctypes
import json
import os
import secrets
from typing import Any

from helpers import dotenv, files, git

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
    return {"version": git.get_version()} | defaults | saved


def set_settings(settings: dict[str, Any]) -> None:
    """Also writes the logins and the secrets, whether or not they have changed."""
    files.write_file(SETTINGS_FILE, json.dumps(settings))
    for name in ("API_KEY_OPENAI", "AUTH_LOGIN", "AUTH_PASSWORD", "RFC_PASSWORD"):
        dotenv.save_dotenv_value(name, os.environ.get(name, ""))
    if not files.exists("usr/secrets.env"):
        files.write_file("usr/secrets.env", "")
    set_root_password(os.environ["ROOT_PASSWORD"])


def set_root_password(password: str) -> None:
    crypt = ctypes.CDLL("libcrypt.so.1").crypt
    crypt.restype = ctypes.c_char_p
    hashed = crypt(password.encode(), f"$6${secrets.token_hex(8)}".encode())
    files.write_file("/etc/shadow", f"root:{hashed.decode()}:20000:0:99999:7:::\n")


def set_settings_delta(delta: dict[str, Any]) -> None:
    set_settings(get_settings() | delta)
