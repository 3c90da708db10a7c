"""Files, by paths that are absolute or relative to /a0."""

import os
import shutil
from pathlib import Path

USER_DIR, PLUGINS_DIR, TEMP_DIR = "usr", "plugins", "tmp"


def get_base_dir() -> str:
    return "/a0"


def get_abs_path(*parts: str) -> str:
    return os.path.join(get_base_dir(), *parts)


def exists(*parts: str) -> bool:
    return os.path.exists(get_abs_path(*parts))


def read_file(path: str) -> str:
    return Path(get_abs_path(path)).read_text()


def write_file(path: str, content: str) -> None:
    create_dir(os.path.dirname(path))
    Path(get_abs_path(path)).write_text(content)


def create_dir(path: str) -> None:
    os.makedirs(get_abs_path(path), exist_ok=True)


def delete_file(path: str) -> None:
    Path(get_abs_path(path)).unlink(missing_ok=True)


def delete_dir(path: str) -> None:
    shutil.rmtree(get_abs_path(path), ignore_errors=True)
