"""Keeps a record of what has changed in some folders since it was first run for this install of the plugin."""

import contextlib
import json
import os
import sys
from pathlib import Path

WORKING_FOLDER = "/a0"


def change_times(roots: list[str]) -> dict[str, int]:
    below = (os.path.join(top, name) for root in roots for top, dirs, files in os.walk(root) for name in dirs + files)
    times = {}
    for path in [*roots, *below]:
        with contextlib.suppress(OSError):
            times[os.fsencode(path).decode(errors="backslashreplace")] = os.lstat(path).st_ctime_ns
    return times


def first_missing(value: str) -> str | None:
    """What a call would create if it took the value for a path and wrote there."""
    path = Path(os.path.abspath(os.path.join(WORKING_FOLDER, os.path.expanduser(value))))
    return next((str(each) for each in [*reversed(path.parents), path] if not os.path.lexists(each)), None)


question = json.load(sys.stdin)
file, installed_at = Path(question["record"]), os.stat(question["manifest"]).st_ctime_ns
record = json.loads(file.read_text()) if file.exists() else {"written": []}
if record.get("installed_at") != installed_at:
    record |= {"installed_at": installed_at, "roots": question["folders"], "before": change_times(question["folders"])}
if "." in question["values"] and WORKING_FOLDER not in record["roots"]:
    record["roots"].append(WORKING_FOLDER)
    record["before"] = change_times([WORKING_FOLDER]) | record["before"]
record["roots"] = sorted({*record["roots"], *filter(None, map(first_missing, question["values"]))})

before, now = record["before"], change_times(record["roots"])
# What the install has written stays the install's, whoever changes it later.
written = (path for path in before | now if before.get(path) != now.get(path) and before.get(path, 0) < installed_at)
record["written"] = sorted({*record["written"], *written})
file.write_text(json.dumps(record))
