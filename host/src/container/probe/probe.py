"""The probe's entry point: which request does what."""

import fcntl
import os
import time

import commands
import files
import network
import source
from link import STATE_DIR, Channel, Reply, Request, printable, serve
from snapshot import Snapshots

# The probe of a run that has just ended may need a moment to notice.
CLAIM_SECONDS = 5


def greet(_channel: Channel, _request: Request, _body: bytes) -> Reply:
    env = {printable(name): printable(value) for name, value in os.environ.items()}
    return {"claimed": _claim(), "env": env}, b""


def _claim() -> bool:
    """Takes a lock for the life of this process, so that two runs never share a container."""
    os.makedirs(STATE_DIR, exist_ok=True)
    lock = os.open(f"{STATE_DIR}/lock", os.O_CREAT | os.O_RDWR)
    deadline = time.monotonic() + CLAIM_SECONDS
    while time.monotonic() < deadline:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.05)
        else:
            return True
    return False


def main() -> None:
    snapshots = Snapshots()
    serve(
        {
            "greet": greet,
            "ping": lambda *_: (True, b""),
            "await-health": network.await_health,
            "connect": network.connect,
            "exec": commands.run,
            "read": commands.read,
            "write": commands.write,
            "full-disk": commands.full_disk,
            "export": source.export,
            "original": files.answer_question,
            "take-baseline": snapshots.take_baseline,
            "compare": snapshots.compare,
            "restore": snapshots.restore,
        }
    )
    # Skips the orderly exit, which a thread that is blocked on the closed output would hold up.
    os._exit(0)
