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


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def imports(plugin: Path, out: Path, count: int) -> None:
    """One repository with `count` requirements, and as many files that each import one and a neighbour."""
    copy(plugin, out)
    write(out / "requirements.txt", "".join(f"python-library{n}-client\n" for n in range(count)))
    for n in range(count):
        write(out / f"helpers/part{n}.py", f"import library{n}\nfrom . import part{n // 2}\n")


def tools(plugin: Path, out: Path, count: int) -> None:
    """One repository with `count` times the tools, each with its prompt."""
    copy(plugin, out)
    for tool in plugin.glob("tools/*.py"):
        for path in (tool.relative_to(plugin), Path(f"prompts/agent.system.tool.{tool.stem}.md")):
            for name in (f"{tool.stem}{n}" for n in range(1, count)):
                text = (plugin / path).read_text()
                write(out / str(path).replace(tool.stem, name), text.replace(tool.stem, name))


def scenarios(plugin: Path, out: Path, count: int) -> None:
    """One repository with `count` times the scenarios."""
    copy(plugin, out)
    for feature in out.glob("tests/e2e/features/*.feature"):
        head, start, rest = feature.read_text().partition("  Scenario")
        copies = ((start + rest).replace("Scenario: ", f"Scenario: {n}. ") for n in range(count))
        feature.write_text(head + "\n".join(copies))


def literal(plugin: Path, out: Path, count: int) -> None:
    """One repository with a Python literal of `count` megabytes."""
    copy(plugin, out)
    rows = (f"    'k{n:07}': [{n % 10}, 1, 2, 3, 4.5, 6, 7, 8, 9, None],\n" for n in range(count * 20_000))
    write(out / "helpers/table.py", f"TABLE = {{\n{''.join(rows)}}}\n")


def cases(plugin: Path, out: Path, count: int) -> None:
    """One repository with `count` cases."""
    copy(plugin, out)
    lines = (f"- {{ name: case-{n}, config: {{ number: {n} }} }}\n" for n in range(count))
    write(out / "tests/e2e/cases.yaml", "".join(lines))


def main() -> None:
    makers = {maker.__name__: maker for maker in (files, plugins, imports, tools, scenarios, literal, cases)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=makers)
    parser.add_argument("count", type=int)
    parser.add_argument("plugin", type=Path)
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    args = parser.parse_args()
    makers[args.what](args.plugin, args.out, args.count)


if __name__ == "__main__":
    main()
