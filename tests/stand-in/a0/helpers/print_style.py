"""Output, which also goes to a log file that is new at every boot."""

import html
import time

from helpers import files

LOG = files.get_abs_path(time.strftime("logs/log_%Y%m%d_%H%M%S.html"))


def _write(*words: object) -> None:
    text = " ".join(map(str, words))
    print(text, flush=True)
    files.create_dir("logs")
    with open(LOG, "a") as log:
        log.write(f"{html.escape(text)}<br>\n")


class PrintStyle:
    def __init__(self, **style: object) -> None:
        self.style = style

    print = standard = debug = hint = info = success = warning = error = staticmethod(_write)
