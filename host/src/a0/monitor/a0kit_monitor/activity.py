"""What A0 is still doing after it has begun to answer."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from .frames import USER_FOLDER, files

INSTALLERS = re.compile(r"apt|apt-get|dpkg|pip[\d.]*|uv|npm|playwright")
INSTALLING = {"add", "autoremove", "install", "purge", "remove", "sync", "update", "upgrade", "--configure", "--unpack"}

# A thread whose innermost call is in one of these waits for work.
WAITING = re.compile(r".*/(asyncio/\w+|futures/thread|queue|selectors|socket|threading|watchdog/.*)\.py")


def unfinished() -> dict[str, list[str]]:
    """`setup` is known to end and to write files. `other` may be a loop that never ends."""
    found: dict[str, list[str]] = {"setup": [], "other": []}
    for kind, what in [*_processes(), *_threads()]:
        found[kind].append(what)
    return found


def _processes() -> Iterator[tuple[str, str]]:
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            words = [os.path.basename(word) for word in path.read_text(errors="replace").split("\0")]
            # An interpreter and its `-m` may come first.
            installer = next(filter(INSTALLERS.fullmatch, words[:3]), None)
            if installer and (actions := INSTALLING.intersection(words)):
                yield "setup", f"`{installer} {min(actions)}`"
            elif words[0] == "sleep" and words[1:] and words[1][:1].isdigit():
                yield "other", "a script"


def _threads() -> Iterator[tuple[str, str]]:
    frames = sys._current_frames()
    for thread in set(threading.enumerate()) - {threading.main_thread(), threading.current_thread()}:
        stack = list(files(frames.get(thread.ident or 0)))
        if not stack or any(file.startswith(USER_FOLDER) for file in stack):
            continue
        if any("/startup_migration/" in file for file in stack):
            yield "setup", f"its thread `{thread.name}`"
        elif isinstance(thread, threading.Timer) or not _waits_for_work(stack):
            yield "other", f"its thread `{thread.name}`"


def _waits_for_work(stack: list[str]) -> bool:
    return bool(WAITING.fullmatch(stack[0])) and not any(file.endswith("/subprocess.py") for file in stack)
