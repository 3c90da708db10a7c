"""Runs the container's command without the right to change its network, which only the probe needs."""

import ctypes
import os
import signal
import sys
from pathlib import Path

CAP_NET_ADMIN, PR_CAPBSET_DROP = 12, 24
ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_NET_ADMIN, 0, 0, 0)

# Python has changed these for itself.
for number in signal.SIGPIPE, signal.SIGXFSZ:
    signal.signal(number, signal.SIG_DFL)
variables = (each.partition(b"=") for each in Path("/proc/self/environ").read_bytes().split(b"\0") if each)
os.execvpe(sys.argv[1], sys.argv[1:], {name: value for name, _, value in variables})
