"""Moves files in and out as a tar archive of any size, piece by piece."""

import contextlib
import glob
import os
import tempfile
from pathlib import Path

from link import STATE_DIR, Channel, Reply, Request

PIECE = 4 << 20


def pack(channel: Channel, request: Request, _body: bytes) -> Reply:
    import tarfile  # Slow to import, and seldom needed.

    with tempfile.TemporaryFile(dir=STATE_DIR) as file:
        with tarfile.open(fileobj=file, mode="w") as archive:
            pending = [path for pattern in request["patterns"] for path in glob.glob(pattern, recursive=True)]
            while pending:
                path = pending.pop()
                # A0 is still running, so a file may go at any moment.
                with contextlib.suppress(FileNotFoundError):
                    archive.add(path, recursive=False)
                    if os.path.isdir(path) and not os.path.islink(path):
                        pending += (os.path.join(path, name) for name in os.listdir(path))
        file.seek(0)
        while piece := file.read(PIECE):
            channel.send(piece)
    return True, b""


def unpack(channel: Channel, request: Request, _body: bytes) -> Reply:
    """Asks for each piece, so that the host never holds more than one."""
    import tarfile

    owner = os.stat(STATE_DIR)
    with tempfile.TemporaryFile(dir=STATE_DIR) as file:
        while file.tell() < request["size"] and not channel.cancelled.is_set():
            channel.send(b"more")
            file.write(channel.receive())
        file.seek(0)
        with tarfile.open(fileobj=file) as archive:
            for member in archive:
                path = Path(request["folder"], member.name)
                new = [each for each in (path, *path.parents) if not os.path.lexists(each)]
                archive.extract(member, request["folder"], filter="tar")
                # If A0 does not run as root, it must still be able to change them.
                for each in new if owner.st_uid else ():
                    os.lchown(each, owner.st_uid, owner.st_gid)
    return True, b""
