"""Running a program, reading or writing one file, and whether there is room to."""

import contextlib
import json
import os
import selectors
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from link import STATE_DIR, Channel, Reply, Request

MAX_FILE = 32 << 20

# A write that fails for want of space gives back what it took, so a full disk is seldom at zero.
LEAST_ROOM = 16 << 20

# Children inherit it, so that those which left the process group are found too.
MARK = "A0KIT_COMMAND"


def _account() -> dict[str, Any]:
    """The image's user, as `launch.py` noted it. It is empty for root.

    Commands run as that user, who also gets the files that are written, or A0 could not change them.
    """
    path = Path(STATE_DIR, "account.json")
    return dict(json.loads(path.read_text())) if path.exists() else {}


def run(channel: Channel, request: Request, stdin: bytes) -> Reply:
    mark = f"{os.getpid()}.{channel.number.decode()}"
    account = _account()
    home = {"HOME": account["home"]} if account else {}
    with tempfile.TemporaryFile(dir=STATE_DIR) as source:
        source.write(stdin)
        source.seek(0)
        try:
            process = subprocess.Popen(
                request["argv"] or [""],
                cwd=request["cwd"],
                env={**os.environ, **home, **request["env"], MARK: mark},
                user=account.get("uid"),
                group=account.get("gid"),
                extra_groups=account.get("groups"),
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if request["streams"] else subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return {"exit_code": 127, "stdout_size": 0, "truncated": False}, f"{error}\n".encode()

    limit = request["output_limit"]
    with process:
        stdout, stderr = _collect(process, channel, request)
        code = process.poll()
        if code is None:
            _kill(process.pid, f"{MARK}={mark}".encode())
        elif code < 0:
            code = 128 - code
    truncated = max(len(stdout), len(stderr)) > limit
    stdout, stderr = (b"", b"") if request["streams"] else (stdout[:limit], stderr[:limit])
    return {"exit_code": code, "stdout_size": len(stdout), "truncated": truncated}, stdout + stderr


def _collect(process: "subprocess.Popen[bytes]", channel: Channel, request: Request) -> list[bytes]:
    """Reads both streams until the process ends. A child of it may hold them open for ever."""
    deadline, keep = time.monotonic() + request["seconds"], request["output_limit"] + 1
    streams = {pipe.fileno(): bytearray() for pipe in (process.stdout, process.stderr) if pipe}
    with selectors.DefaultSelector() as selector:
        for descriptor in streams:
            selector.register(descriptor, selectors.EVENT_READ)
        ended = False
        while not ended and time.monotonic() < deadline and not channel.cancelled.is_set():
            # One read empties a pipe, so the round after the end gets all that is left.
            ended = process.poll() is not None
            for key, _ in selector.select(0 if ended else 0.02 if selector.get_map() else 0.001):
                data, kept = os.read(key.fd, 1 << 20), streams[key.fd]
                wanted = data[: keep - len(kept)]
                kept += wanted
                if wanted and request["streams"]:
                    channel.send(wanted)
                if not data:
                    selector.unregister(key.fd)
    return [bytes(streams[pipe.fileno()]) if pipe else b"" for pipe in (process.stdout, process.stderr)]


def _kill(group: int, mark: bytes) -> None:
    with contextlib.suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if mark in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"):
                os.kill(int(pid), signal.SIGKILL)


def read(_channel: Channel, request: Request, _body: bytes) -> Reply:
    path = request["path"]
    if not os.path.isfile(path):
        return False, b""
    with open(path, "rb") as file:
        content = file.read(MAX_FILE + 1)
    if len(content) > MAX_FILE:
        raise ValueError(f"{path} is larger than {MAX_FILE >> 20} MiB")
    return True, content


def write(_channel: Channel, request: Request, content: bytes) -> Reply:
    path = Path(request["path"])
    new_folders = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".part")
    draft.write_bytes(content)
    if account := _account():
        for new in *new_folders, draft:
            os.chown(new, account["uid"], account["gid"])
    draft.replace(path)
    return True, b""


def full_disk(_channel: Channel, request: Request, _body: bytes) -> Reply:
    folders = filter(os.path.isdir, request["folders"])
    return next((folder for folder in folders if shutil.disk_usage(folder).free < LEAST_ROOM), None), b""
