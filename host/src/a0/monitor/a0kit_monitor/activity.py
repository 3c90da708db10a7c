"""What A0 is still doing after it has begun to answer."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .frames import USER_FOLDER, files

INSTALLERS = re.compile(r"apt|apt-get|dpkg|pip[\d.]*|uv|npm|playwright")
INSTALLING = {"add", "autoremove", "install", "purge", "remove", "sync", "update", "upgrade", "--configure", "--unpack"}

# A process that runs, or waits for a core or the disk.
WORKING = re.compile(rb"^State:\s+[RD]", re.MULTILINE)
# A thread whose innermost call is in one of these waits for work.
WAITING = re.compile(r".*/(asyncio/\w+|futures/thread|queue|selectors|socket|threading|watchdog/.*)\.py")


class Process(NamedTuple):
    words: list[str]
    is_working: bool


def unfinished() -> dict[str, list[str]]:
    """`setup` is known to end and to write files. `other` may be a loop that never ends."""
    found: dict[str, list[str]] = {"setup": [], "other": []}
    # Threads come first, because one may start a program and end in between.
    for kind, what in [*_threads(), *_programs()]:
        found[kind].append(what)
    return found


def _programs() -> Iterator[tuple[str, str]]:
    processes = _processes()
    for words, is_working in processes.values():
        # An interpreter and its `-m` may come first.
        installer = next(filter(INSTALLERS.fullmatch, words[:3]), None)
        if installer and (actions := INSTALLING.intersection(words)):
            yield "setup", f"`{installer} {min(actions)}`"
        elif is_working or (words[0] == "sleep" and words[1:] and words[1][:1].isdigit()):
            yield "other", f"`{words[0]}`"
    # They are read one by one, so a script may have been between two commands.
    if processes != _processes():
        yield "other", "a script"


def _processes() -> dict[str, Process]:
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            words = (folder / "cmdline").read_text(errors="replace").split("\0")
            is_working = bool(WORKING.search((folder / "status").read_bytes()))
            found[folder.name] = Process([os.path.basename(word) for word in words], is_working)
    found.pop(str(os.getpid()), None)
    return found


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
