"""Starts the stand-in, after writing what A0 writes at every boot."""

import os
import re
import secrets
import sys
from http.server import ThreadingHTTPServer

from helpers import extension, files, settings
from helpers.print_style import PrintStyle
from helpers.server import Handler


def prepare() -> None:
    for folder in ("usr/api", "usr/plugins", "tmp"):
        files.create_dir(folder)
    if not files.exists("usr/.env"):
        secret = secrets.token_hex(16)
        files.write_file("usr/.env", f"ROOT_PASSWORD={secret}\nA0_PERSISTENT_RUNTIME_ID={secret[::-1]}\n")
        files.write_file("usr/scheduler/tasks.json", '{"tasks":[]}')
    # The file wins over the container's environment.
    os.environ.update(re.findall(r"^(\w+)=(.*)$", files.read_file("usr/.env"), re.MULTILINE))
    settings.set_root_password(os.environ["ROOT_PASSWORD"])


@extension.extensible
def init_a0() -> None:
    PrintStyle.standard("Starting UI/API server...")


if __name__ == "__main__":
    if os.environ.get("STAND_IN_BOOT") == "old-python":
        vars(sys).pop("monitoring")
    prepare()
    extension.call_extensions_sync("startup_migration")
    init_a0()
    ThreadingHTTPServer.request_queue_size = 128
    ThreadingHTTPServer(("0.0.0.0", 80), Handler).serve_forever()
