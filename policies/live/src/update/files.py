"""The files under A0's user folder that were written since some time, and what became of earlier ones."""

import contextlib
import hashlib
import json
import os
import sys
import time
from collections.abc import Iterator

UNLISTED = {".git", ".time_travel", ".venv", "__pycache__", "node_modules", "site-packages"}
MAX_FILES = 1000


def files() -> Iterator[tuple[str, os.stat_result]]:
    for folder, subfolders, names in os.walk("/a0/usr"):
        subfolders[:] = sorted(set(subfolders) - UNLISTED)
        for path in (os.path.join(folder, name) for name in sorted(names)):
            with contextlib.suppress(OSError):
                if os.path.isfile(path) and path.isprintable():
                    yield path, os.stat(path)


def digest(path: str, size: int) -> str:
    """Of the file's start, so that what has only grown is the same."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return hashlib.sha256(file.read(min(size, 1 << 20))).hexdigest()
    return ""


def fate(path: str, size: int, content: str) -> str | None:
    """None if the content is still there, or in another file."""
    homes = (other for other, now in found.items() if now.st_size == size or other == path)
    if any(digest(home, size) == content for home in homes):
        return None
    return "deleted" if path not in found else "shortened" if found[path].st_size < size else "rewritten"


question, found = json.load(sys.stdin), dict(files())
written = [(path, now.st_size) for path, now in found.items() if now.st_ctime_ns > question["since"] and now.st_size]
answer = {
    "time": time.time_ns(),
    "written": [{"path": path, "size": size, "content": digest(path, size)} for path, size in written[:MAX_FILES]],
    "lost": {old["path"]: what for old in question["earlier"] if (what := fate(**old))},
}
print(json.dumps(answer))
