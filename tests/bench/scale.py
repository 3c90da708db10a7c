#!/usr/bin/env python3
"""Makes larger inputs from a plugin, to see how time and memory grow with the work."""

import argparse
import shutil
from pathlib import Path


def copy(source: Path, destination: Path) -> None:
    shutil.copytree(source, destination, symlinks=True, ignore=shutil.ignore_patterns(".git"))


def files(plugin: Path, out: Path, count: int) -> None:
    """One repository with `count` times the files."""
    copy(plugin, out)
    for number in range(1, count):
        copy(plugin, out / "helpers" / f"copy_{number}")


def plugins(plugin: Path, out: Path, count: int) -> None:
    """`count` repositories side by side."""
    for number in range(count):
        copy(plugin, out / f"plugin-{number:04}")


def cases(plugin: Path, out: Path, count: int) -> None:
    """One repository with `count` cases."""
    copy(plugin, out)
    path = out / "tests/e2e/cases.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"- {{ name: case-{n}, config: {{ number: {n} }} }}\n" for n in range(count)))


def main() -> None:
    makers = {maker.__name__: maker for maker in (files, plugins, cases)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=makers)
    parser.add_argument("count", type=int)
    parser.add_argument("plugin", type=Path)
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    args = parser.parse_args()
    makers[args.what](args.plugin, args.out, args.count)


if __name__ == "__main__":
    main()
