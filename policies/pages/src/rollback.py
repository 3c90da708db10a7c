"""Puts files back as they were. The input has each path's old text, or null if it was not there."""

import contextlib
import json
import sys
from fnmatch import fnmatchcase
from pathlib import Path

asked = json.load(sys.stdin)
# In this order, a folder comes after all that is in it.
for name, text in sorted(asked["files"].items(), reverse=True):
    path = Path(name)
    if any(fnmatchcase(name, glob) for glob in asked["except"]):
        continue
    if text is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    elif path.is_dir() and not path.is_symlink():
        # It may hold one of the exceptions.
        with contextlib.suppress(OSError):
            path.rmdir()
    else:
        path.unlink(missing_ok=True)
