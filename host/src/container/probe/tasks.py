"""The container's processes and listening ports."""

import contextlib
import os
import signal
import socket
import struct
import time
from collections import Counter
from pathlib import Path

# A process that was just told to stop, or a short one of A0's own, gets this long to go.
SETTLE_SECONDS = 1.0

TCP_LISTENING, UDP_UNCONNECTED = "0A", "07"

Processes = dict[int, str]
Listener = tuple[str, str, int]


def processes() -> Processes:
    """The command line of every process but the probe. A zombie has none."""
    found = {}
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(OSError):
            command = Path(f"/proc/{pid}/cmdline").read_bytes().rstrip(b"\0")
            if command and pid != os.getpid():
                found[pid] = command.replace(b"\0", b" ").decode(errors="backslashreplace")
    return found


def new_processes(before: Processes, patience: float = SETTLE_SECONDS) -> Processes:
    """Matches by command line, because a restart gives every process another id."""
    deadline = time.monotonic() + patience
    while True:
        now = processes()
        spare = Counter(now.values()) - Counter(before.values())
        found = {}
        # Of several with one command line, those that the baseline had are blamed last.
        for pid in sorted(now, key=lambda pid: (before.get(pid) == now[pid], -pid)):
            if spare[now[pid]] > 0:
                spare[now[pid]] -= 1
                found[pid] = now[pid]
        if not found or time.monotonic() >= deadline:
            return dict(sorted(found.items()))
        time.sleep(0.05)


def kill_new_processes(before: Processes) -> None:
    for pid in new_processes(before, patience=0):
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGKILL)


def listeners() -> set[Listener]:
    found = set()
    for protocol, state in ("tcp", TCP_LISTENING), ("udp", UDP_UNCONNECTED):
        for suffix, family in ("", socket.AF_INET), ("6", socket.AF_INET6):
            with contextlib.suppress(FileNotFoundError):
                for row in map(str.split, Path(f"/proc/net/{protocol}{suffix}").read_text().splitlines()[1:]):
                    if row[3] == state:
                        address, port = row[1].split(":")
                        found.add((protocol, _address(family, address), int(port, 16)))
    return found


def _address(family: socket.AddressFamily, digits: str) -> str:
    """The kernel prints an address as 32-bit words in the machine's byte order."""
    words = [int(digits[start : start + 8], 16) for start in range(0, len(digits), 8)]
    return socket.inet_ntop(family, struct.pack(f"={len(words)}I", *words))
