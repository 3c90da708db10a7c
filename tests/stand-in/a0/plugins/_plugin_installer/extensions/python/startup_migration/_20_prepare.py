"""With `STAND_IN_BOOT=late`, writes files well after the API answers, as A0's desktop plugin does."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from helpers.extension import Extension


class Prepare(Extension):
    def execute(self, **kwargs: Any) -> None:
        if os.environ.get("STAND_IN_BOOT") == "late":
            threading.Thread(target=prepare, name="preparation", daemon=True).start()


def prepare() -> None:
    # However slow the machine is, the work is still to come when a0kit first asks.
    while "a0kit_monitor.activity" not in sys.modules:
        time.sleep(0.05)
    time.sleep(2)
    Path("/usr/local/bin/desktop").write_text("")
    # The thread ends while the script works, and only then does the script sleep.
    work = "i=0; while [ $i -lt 400000 ]; do i=$((i + 1)); done"
    subprocess.Popen(f"{work}; sleep 2; touch /usr/local/bin/office", shell=True)
