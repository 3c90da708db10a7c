"""Prompt files."""

import re
from collections.abc import Mapping
from pathlib import Path


def read(file: str, folders: list[str], values: Mapping[str, object]) -> str:
    """From the first folder that has it. A placeholder without a value stays as it is."""
    for path in (Path(folder, file) for folder in folders):
        if path.is_file():
            return re.sub(r"\{\{(\w+)\}\}", lambda found: str(values.get(found[1], found[0])), path.read_text())
    raise FileNotFoundError(f"File '{file}' is in none of the folders for prompts")
