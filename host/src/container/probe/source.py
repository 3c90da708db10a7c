"""A0's source, the metadata of its Python distributions and its programs, as a tar archive."""

import glob
import io
import os
import sys
from collections.abc import Iterator

from link import Channel, Reply, Request

MAX_FILE = 16 << 20
METADATA_FILES = ("METADATA", "RECORD", "top_level.txt")


def export(channel: Channel, request: Request, _body: bytes) -> Reply:
    """Sends the archive in pieces."""
    import tarfile  # Slow to import, and seldom needed.

    root = next(filter(os.path.isdir, request["roots"]), request["roots"][0])
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w|", format=tarfile.GNU_FORMAT) as archive:

        def add(name: str, content: bytes) -> None:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))

        add(".programs", "\n".join(sorted(_programs())).encode(errors="replace"))
        for path, name in [*_source_files(root), *_metadata_files()]:
            if os.path.islink(path) or not os.path.isfile(path):
                continue
            add(name, _text_of(path))
            if buffer.tell() > 256 << 10:
                _flush(buffer, channel)
    _flush(buffer, channel)
    return True, b""


def _text_of(path: str) -> bytes:
    """Of a picture or a font only the name matters."""
    with open(path, "rb") as file:
        start = file.read(1024)
        return b"" if b"\0" in start else start + file.read(MAX_FILE)


def _flush(buffer: io.BytesIO, channel: Channel) -> None:
    channel.send(buffer.getvalue())
    buffer.seek(0)
    buffer.truncate()


def _source_files(root: str) -> Iterator[tuple[str, str]]:
    if not os.path.isdir(root):
        raise FileNotFoundError(f"the image has no source of Agent Zero in {root}")
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(set(subfolders) - {".git", "__pycache__"})
        for name in sorted(names):
            yield f"{folder}/{name}", os.path.relpath(f"{folder}/{name}", root)


def _metadata_files() -> Iterator[tuple[str, str]]:
    environment = os.path.dirname(os.path.dirname(sys.executable))
    # Debian's own Python has `dist-packages`, and pip puts what it adds there under `local`.
    patterns = (f"{environment}/{lib}/python*/*-packages/*.dist-info" for lib in ("lib", "local/lib"))
    for folder in sorted(folder for pattern in patterns for folder in glob.glob(pattern)):
        for name in METADATA_FILES:
            yield f"{folder}/{name}", f".site-packages/{os.path.basename(folder)}/{name}"


def _programs() -> set[str]:
    """A0 runs with its environment's folder ahead of the image's `PATH`."""
    folders = [os.path.dirname(sys.executable), *os.get_exec_path()]
    return {name for folder in filter(os.path.isdir, folders) for name in os.listdir(folder)}
