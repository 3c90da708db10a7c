"""Keeps two runs from sharing a container.

An engine does not always close the probe's input when its a0kit ends, so the lock is a lease: the host's
pings renew it, and the next probe ends a holder whose lease has run out.
"""

import contextlib
import fcntl
import os
import signal
import threading
import time
from pathlib import Path

from link import STATE_DIR

LOCK = Path(STATE_DIR, "lock")
# The host pings every second.
LEASE_SECONDS = 5

_is_held = False


def acquire() -> bool:
    global _is_held
    LOCK.parent.mkdir(exist_ok=True)
    descriptor = os.open(LOCK, os.O_CREAT | os.O_RDWR)
    deadline = time.monotonic() + LEASE_SECONDS + 1
    while not _is_held and time.monotonic() < deadline:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _end_expired_holder()
            time.sleep(0.05)
        else:
            LOCK.write_text(str(os.getpid()))
            _is_held = True
    if not _is_held:
        # If it stayed, the holder would take it for a process that its plugin left.
        threading.Timer(0.5, os._exit, [0]).start()
    return _is_held


def renew() -> None:
    if _is_held:
        os.utime(LOCK)


def _end_expired_holder() -> None:
    with contextlib.suppress(OSError, ValueError):
        if time.time() - LOCK.stat().st_mtime > LEASE_SECONDS:
            os.kill(int(LOCK.read_text()), signal.SIGKILL)
