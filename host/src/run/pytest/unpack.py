"""Puts pytest and the repository's tests into the container, or takes the tests out again.

    unpack.py WORK ROOT PLUGIN_DIR INSTALLED < archive    adds them
    unpack.py WORK                                        removes what it added

The archive has wheels in `wheels/`, and in `repo/` the files that the package lacks.
"""

import io
import os
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path


def remove(work: Path) -> None:
    added = work / "added"
    paths = added.read_text().split("\0")[:-1] if added.exists() else []
    # A later path may lead through an earlier link.
    for path in map(Path, reversed(paths)):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    added.unlink(missing_ok=True)


def claim(work: Path, path: Path) -> bool:
    """Makes room for a new file, and notes what is to be removed later. False if there is one already."""
    new = [it for it in (path, *path.parents) if not os.path.lexists(it)]
    if new:
        with open(work / "added", "a") as added:
            added.write(f"{new[-1]}\0")
        path.parent.mkdir(parents=True, exist_ok=True)
    return bool(new)


def add(work: Path, root: Path, plugin_dir: str, installed: Path) -> None:
    for scratch in ("tmp", "result.json"):
        claim(work, work / scratch)
    if claim(work, root / plugin_dir):
        (root / plugin_dir).symlink_to(installed)
    with tarfile.open(fileobj=sys.stdin.buffer, mode="r|") as archive:
        for member in archive:
            folder, _, name = member.name.partition("/")
            file = archive.extractfile(member) if member.isfile() else None
            content = file.read() if file else b""
            if folder == "wheels" and claim(work, work / member.name):
                zipfile.ZipFile(io.BytesIO(content)).extractall(work / member.name)
            elif folder == "repo" and claim(work, root / name):
                if member.issym():
                    (root / name).symlink_to(member.linkname)
                else:
                    (root / name).write_bytes(content)
                    (root / name).chmod(member.mode)


if __name__ == "__main__":
    # An a0kit that was killed has not removed its files.
    remove(Path(sys.argv[1]))
    if len(sys.argv) > 2:
        add(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]))
