"""Checks the installed plugin. Run it in Agent Zero's container; it exits with 0 if all is well."""

import importlib.metadata
import re
import runpy
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

PLUGIN = Path(__file__).resolve().parent.parent
A0 = PLUGIN.parents[2]


def check_config() -> None:
    from helpers import plugins

    config = plugins.get_plugin_config(PLUGIN.name) or {}
    for key, default in (plugins.get_default_plugin_config(PLUGIN.name) or {}).items():
        kind = (int, float) if type(default) in (int, float) else type(default)
        if default is not None and not isinstance(config.get(key, default), kind):
            raise TypeError(f"{key} should be like {default!r}")


def check_loaded_files(page: Path) -> None:
    address = rf"""(?:from |import |src=)["']/plugins/{PLUGIN.name}/(webui/[\w./-]+)["']"""
    for file in re.findall(address, page.read_text("utf-8")):
        (PLUGIN / file).stat()


def checks() -> Iterator[tuple[str, Callable[[], object]]]:
    requirements = PLUGIN / "requirements.txt"
    listed = requirements.read_text("utf-8-sig") if requirements.exists() else ""
    # A line with a marker may not apply to this machine.
    for name in re.findall(r"^(\w[\w.-]*)(?:[ \[<>=!~][^;\n]*)?$", listed, re.MULTILINE):
        yield f"dependency {name}", partial(importlib.metadata.version, name)
    yield "configuration", check_config
    for folder in ("api", "extensions", "tools"):
        for path in sorted((PLUGIN / folder).rglob("*.py")):
            yield f"import {path.relative_to(PLUGIN)}", partial(runpy.run_path, str(path))
    for path in sorted((PLUGIN / "extensions/webui").rglob("*.html")):
        yield f"files of {path.relative_to(PLUGIN)}", partial(check_loaded_files, path)


def main() -> int:
    sys.path.insert(0, str(A0))
    sys.dont_write_bytecode = True
    failed = False
    for name, check in checks():
        try:
            check()
        except Exception as error:  # noqa: BLE001 - any error fails the check
            failed = True
            print(f"FAIL {name}: {error!r}")
        else:
            print(f"PASS {name}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
