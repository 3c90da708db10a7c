"""Where A0's process is stuck, or where it ended.

faulthandler writes the stacks, because it needs neither the interpreter's lock nor a sound heap.
Run as a script, this file asks A0's process for the stacks of all its threads, and prints them.
"""

import contextlib
import faulthandler
import functools
import io
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

STACKS, CRASH, WATCHED = Path("/.a0kit/stacks"), Path("/.a0kit/crash"), Path("/.a0kit/watched")
# No library has a use for this one.
SIGNAL = signal.SIGRTMAX - 3
ENDING_SIGNALS = {signal.SIGINT, signal.SIGKILL, signal.SIGTERM}

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_is_watching = False


def watch() -> None:
    global _is_watching
    # What a hook prints before it exits must reach the log. podman may lose a line end that comes by itself.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, write_through=False)
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
    stacks, crash, pid = os.open(STACKS, flags), os.open(CRASH, flags), os.getpid()
    faulthandler.register(SIGNAL, stacks, all_threads=True)
    faulthandler.enable(crash, all_threads=False)

    def recorded(function: Callable[Arguments, Returned], is_fatal: Callable[..., bool]) -> object:
        @functools.wraps(function)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
            # A forked child has these wrappers too.
            if os.getpid() == pid and is_fatal(*args):
                faulthandler.dump_traceback(crash, all_threads=False)
            return function(*args, **kwargs)

        return call

    def kills_a0(target: int, number: int) -> bool:
        return target in (pid, os.getppid(), -1, 0, 1) and number in ENDING_SIGNALS

    vars(os).update(_exit=recorded(os._exit, lambda *_: True), kill=recorded(os.kill, kills_a0))
    WATCHED.write_text(f"{pid} {stacks}")
    _is_watching = True


def is_watching() -> bool:
    """False in a process that has taken the place of the watched one."""
    return _is_watching


def _sample() -> str:
    pid, descriptor = WATCHED.read_text().split()
    # The signal would end any other process that has this id by now.
    if Path(f"/proc/{pid}/fd/{descriptor}").readlink() != STACKS:
        return ""
    os.truncate(STACKS, 0)
    os.kill(int(pid), SIGNAL)
    time.sleep(0.5)
    return STACKS.read_text()


if __name__ == "__main__":
    with contextlib.suppress(OSError):
        print(_sample())
