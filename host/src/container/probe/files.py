"""A baseline of every file in the container, at the cost of only those that were touched.

The kernel moves a file's ctime with every write, and no program can set it back. So a file whose ctime is older
than the container's first start is still the image's, and its content need not be saved. On overlayfs, any write
also copies up each folder above it, so a folder whose ctime is older than the container has nothing changed
beneath it and need not be entered. What the baseline thus lacks is asked of a pristine container when needed.
"""

import contextlib
import hashlib
import marshal
import os
import re
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from link import STATE_DIR, Channel, Reply, Request

CONTENTS = f"{STATE_DIR}/contents"
UNWATCHED = {"/proc", "/sys", "/dev/pts", "/dev/mqueue", STATE_DIR}

# Larger files are compared by digest, and cannot be restored.
MAX_SAVED = 16 << 20

# A file may be written twice within one tick of its file system's clock, which is at worst this coarse.
TICK_NS = 2 * 10**9


class Entry(NamedTuple):
    mode: int
    owner: tuple[int, int]
    size: int
    ctime: int
    mtime: int
    inode: int
    link: str = ""
    # For a file that is not the image's: the digest, and where in CONTENTS it is saved.
    digest: bytes = b""
    offset: int = -1

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)


Listing = dict[str, Entry]


class Difference(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None


def scan(folder: str) -> Listing:
    """The folder `""` is the root. What vanishes meanwhile, or is closed even to root, is left out."""
    listing = {}
    with (
        contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError),
        os.scandir(folder or "/") as items,
    ):
        for item in items:
            if item.path not in UNWATCHED:
                with contextlib.suppress(FileNotFoundError):
                    now = item.stat(follow_symlinks=False)
                    link = os.readlink(item.path) if item.is_symlink() else ""
                    owner = now.st_uid, now.st_gid
                    listing[item.name] = Entry(
                        now.st_mode, owner, now.st_size, now.st_ctime_ns, now.st_mtime_ns, now.st_ino, link
                    )
    return listing


def content_of(path: str) -> bytes | None:
    """`None` for what is too large to hold, or is no longer a file."""
    with contextlib.suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= MAX_SAVED:
            return Path(path).read_bytes()
    return None


def digest_of(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return b"unreadable"


def answer_question(_channel: Channel, _request: Request, question: bytes) -> Reply:
    """Runs in the pristine container, for the `Originals` of the other."""
    topic, path = marshal.loads(question)
    if topic == "listing":
        return True, marshal.dumps({name: tuple(entry) for name, entry in scan(path).items()})
    return True, marshal.dumps(digest_of(path) if topic == "digest" else content_of(path))


class Mounts:
    def __init__(self) -> None:
        kinds = {}
        for row in map(bytes.split, Path("/proc/self/mountinfo").read_bytes().splitlines()):
            point = re.sub(rb"\\([0-7]{3})", lambda escape: bytes([int(escape[1], 8)]), row[4])
            kinds[os.fsdecode(point)] = row[row.index(b"-") + 1]
        self._layered = kinds.pop("/", b"") == b"overlay"
        self._prefixes = tuple(f"{point}/" for point in kinds)
        self._above = {str(parent) for point in kinds for parent in Path(point).parents}

    def is_on_root(self, path: str) -> bool:
        return not f"{path}/".startswith(self._prefixes)

    def shows_writes_below(self, folder: str) -> bool:
        return self._layered and folder not in self._above and self.is_on_root(folder)


@dataclass
class Tree:
    """The baseline's files. `created` is when the container was, in nanoseconds."""

    created: int
    taken: int = field(default_factory=time.time_ns)
    listings: dict[str, Listing] = field(default_factory=dict)

    def is_untouched(self, path: str, folder: Entry, mounts: Mounts) -> bool:
        return folder.ctime < self.created and mounts.shows_writes_below(path)

    def record(self) -> None:
        mounts, started = Mounts(), os.stat(f"{STATE_DIR}/started").st_ctime_ns
        pending = [""]
        with open(CONTENTS, "wb") as contents:
            while pending:
                folder = pending.pop()
                listing = self.listings[folder] = scan(folder)
                for name, entry in listing.items():
                    path = f"{folder}/{name}"
                    if entry.is_folder and not self.is_untouched(path, entry, mounts):
                        pending.append(path)
                    elif entry.is_file and (entry.ctime >= started or not mounts.is_on_root(path)):
                        listing[name] = _save(path, entry, contents)


def _save(path: str, entry: Entry, contents: BinaryIO) -> Entry:
    content = content_of(path)
    if content is None:
        return entry._replace(digest=digest_of(path))
    offset = contents.tell()
    contents.write(content)
    return entry._replace(size=len(content), digest=hashlib.sha256(content).digest(), offset=offset)


@dataclass
class Originals:
    """The files as they were at the baseline. `ask` puts a question to the pristine container."""

    tree: Tree
    ask: Callable[[bytes], bytes]

    def listing(self, folder: str) -> Listing:
        if folder not in self.tree.listings:
            entries = self._from_image("listing", folder)
            self.tree.listings[folder] = {name: Entry(*fields) for name, fields in entries.items()}
        return self.tree.listings[folder]

    def content(self, path: str, old: Entry) -> bytes | None:
        if not old.digest:
            content: bytes | None = self._from_image("content", path)
            return content
        if old.offset < 0:
            return None
        with open(CONTENTS, "rb") as contents:
            return os.pread(contents.fileno(), old.size, old.offset)

    def differences(self) -> Iterator[Difference]:
        """A folder comes before what is in it."""
        mounts = Mounts()
        pending = [("", True)]
        while pending:
            folder, existed = pending.pop()
            before, now = self.listing(folder) if existed else {}, scan(folder)
            for name in sorted(before.keys() | now.keys()):
                path, old, new = f"{folder}/{name}", before.get(name), now.get(name)
                if not old or not new or self._differ(path, old, new):
                    yield Difference(path, old, new)
                if not new or not new.is_folder:
                    continue
                if not old or not old.is_folder:
                    pending.append((path, False))
                elif old.ctime != new.ctime or not self.tree.is_untouched(path, new, mounts):
                    pending.append((path, True))

    def restore(self) -> None:
        """Does what it can. The next comparison shows the rest."""
        for path, old, new in self.differences():
            with contextlib.suppress(OSError):
                if new and (not old or stat.S_IFMT(old.mode) != stat.S_IFMT(new.mode) or old.link):
                    shutil.rmtree(path) if new.is_folder else os.unlink(path)
                if old:
                    self._put_back(path, old)

    def _put_back(self, path: str, old: Entry) -> None:
        if old.is_folder and not os.path.isdir(path):
            os.mkdir(path)
            for name, entry in self.listing(path).items():
                self._put_back(f"{path}/{name}", entry)
        elif old.link:
            os.symlink(old.link, path)
        elif old.is_file and (content := self.content(path, old)) is not None:
            # In place, because it may be a mount point or open in A0.
            Path(path).write_bytes(content)
        os.lchown(path, *old.owner)
        if not old.link:
            os.chmod(path, stat.S_IMODE(old.mode))
            os.utime(path, ns=(old.mtime, old.mtime))

    def _differ(self, path: str, old: Entry, new: Entry) -> bool:
        if (old.mode, old.owner, old.link) != (new.mode, new.owner, new.link):
            return True
        if not new.is_file:
            return False
        if old.size != new.size:
            return True
        settled = not old.digest or old.ctime < self.tree.taken - TICK_NS
        if settled and (old.ctime, old.mtime, old.inode) == (new.ctime, new.mtime, new.inode):
            return False
        return digest_of(path) != (old.digest or self._from_image("digest", path))

    def _from_image(self, topic: str, path: str) -> Any:
        return marshal.loads(self.ask(marshal.dumps((topic, path))))
