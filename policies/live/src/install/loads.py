"""Imports a plugin's files as A0 does. It serves as an API handler of A0, or runs alone."""

import importlib.util
import json
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

SECONDS = 120


def failures(paths: list[str]) -> dict[str, str]:
    """The traceback of each file that does not import."""
    failed: dict[str, str] = {}

    def load(path: str) -> None:
        try:
            spec = importlib.util.spec_from_file_location(Path(path).stem, path)
            if spec and spec.loader:
                spec.loader.exec_module(importlib.util.module_from_spec(spec))
        except BaseException:  # noqa: BLE001 - a file may call sys.exit
            failed[path] = traceback.format_exc()

    deadline = time.monotonic() + SECONDS
    for path in paths:
        loader = threading.Thread(target=load, args=[path], daemon=True)
        loader.start()
        loader.join(deadline - time.monotonic())
        if loader.is_alive():
            return {**failed, path: f"it did not finish within {SECONDS} s"}
    return failed


if __name__ == "__main__":
    print("\n" + json.dumps(failures(json.load(sys.stdin)["paths"])))
else:
    from helpers.api import ApiHandler

    class Loads(ApiHandler):  # type: ignore[misc]
        async def process(self, input: dict[str, Any], request: object) -> dict[str, str]:
            return failures(input["paths"])
