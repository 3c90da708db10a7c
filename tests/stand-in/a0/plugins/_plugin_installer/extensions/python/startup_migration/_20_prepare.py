"""With `STAND_IN_BOOT=late`, writes files well after the API answers, as A0's desktop plugin does."""

import os
import subprocess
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
    time.sleep(2)
    Path("/usr/local/bin/desktop").write_text("")
    subprocess.Popen("sleep 2; touch /usr/local/bin/office", shell=True)
