#!/usr/bin/env python3
"""Makes one copy of the example plugin for each mistake in mistakes.toml, without the plugin's own tests."""

import argparse
import shutil
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples/plugins/pinned_notes"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the copies go; it must not exist yet")
    folder: Path = parser.parse_args().folder
    if folder.exists():
        sys.exit(f"{folder} exists already: remove it, or name another folder")

    mistakes = tomllib.loads((HERE / "mistakes.toml").read_text())["mistake"]
    for number, mistake in enumerate(mistakes, start=1):
        text = (EXAMPLE / mistake["file"]).read_text()
        if mistake["old"] not in text:
            sys.exit(f"{mistake['name']}: {mistake['file']} no longer holds {mistake['old']!r}")
        copy = folder / f"{number:02}-{mistake['name']}"
        shutil.copytree(EXAMPLE, copy, ignore=shutil.ignore_patterns("tests", "artifacts"))
        (copy / mistake["file"]).write_text(text.replace(mistake["old"], mistake["new"]))


if __name__ == "__main__":
    main()
