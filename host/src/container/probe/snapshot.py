"""The baseline as a whole, and the report of what differs from it."""

import os
import pickle
import stat
import threading
from dataclasses import dataclass

import packages
import tasks
from files import Difference, Entry, Originals, Tree, content_of
from link import STATE_DIR, Channel, Reply, Request, printable

# The number is the version of the format. A baseline in any other does not count as one.
BASELINE = f"{STATE_DIR}/baseline-1"

# These keep a report small enough for the host, whatever a plugin left.
MAX_FILES = 50_000
MAX_PATH_BYTES = 6 << 20
MAX_TEXT = 256 << 10
MAX_TEXT_BYTES = 2 << 20

KINDS = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}


@dataclass
class Baseline:
    tree: Tree
    processes: tasks.Processes
    listeners: set[tasks.Listener]


class Snapshots:
    def __init__(self) -> None:
        self._baseline: Baseline | None = None
        self._busy = threading.Lock()

    def take_baseline(self, _channel: Channel, request: Request, _body: bytes) -> Reply:
        with self._busy:
            self._baseline = None
            if os.path.exists(BASELINE):
                os.unlink(BASELINE)
            # A second less, because the file system's clock lags behind the engine's.
            baseline = Baseline(Tree((request["created"] - 1) * 10**9), tasks.processes(), tasks.listeners())
            baseline.tree.record()
            with open(f"{BASELINE}.part", "wb") as file:
                pickle.dump(baseline, file)
            os.replace(f"{BASELINE}.part", BASELINE)
            self._baseline = baseline
        return True, b""

    def compare(self, channel: Channel, _request: Request, _body: bytes) -> Reply:
        with self._busy:
            return _report(*self._load(channel)), b""

    def new_commands(self, channel: Channel, _request: Request, _body: bytes) -> Reply:
        with self._busy:
            baseline, _ = self._load(channel)
            return [command[:80] for command in tasks.new_processes(baseline.processes, patience=0).values()], b""

    def restore(self, channel: Channel, _request: Request, _body: bytes) -> Reply:
        with self._busy:
            baseline, originals = self._load(channel)
            tasks.kill_new_processes(baseline.processes)
            originals.restore()
            return _report(baseline, originals), b""

    def _load(self, channel: Channel) -> tuple[Baseline, Originals]:
        def ask(question: bytes) -> bytes:
            channel.send(question)
            return channel.receive()

        if not self._baseline:
            if not os.path.exists(BASELINE):
                raise LookupError("this container has no baseline to compare with")
            with open(BASELINE, "rb") as file:
                self._baseline = pickle.load(file)
        return self._baseline, Originals(self._baseline.tree, ask)


def _report(baseline: Baseline, originals: Originals) -> dict[str, object]:
    # First, so that what an ending process deletes on its way out is gone before the walk.
    processes = tasks.new_processes(baseline.processes)
    differences = sorted(originals.differences(), key=lambda difference: difference.path)
    changed = packages.changed_packages([each for each in differences if packages.is_record(each.path)], originals)
    owners = {path: printable(package.name) for package in changed for path in package.paths}
    files, unlisted = _describe_files(differences, owners, originals)
    return {
        "files": files,
        "unlisted_files": unlisted,
        "packages": [
            {
                "ecosystem": package.ecosystem,
                "name": printable(package.name),
                "before": package.before and printable(package.before),
                "after": package.after and printable(package.after),
                "requires": package.requires,
            }
            for package in changed
        ],
        "processes": [{"pid": pid, "command": command[:4096]} for pid, command in processes.items()],
        "listeners": [
            {"protocol": protocol, "address": address, "port": port}
            for protocol, address, port in sorted(tasks.listeners() - baseline.listeners)
        ],
    }


def _describe_files(
    differences: list[Difference], owners: dict[str, str], originals: Originals
) -> tuple[list[dict[str, object]], int]:
    """The files that fit into a report, and how many more of no package there are."""

    def owner(difference: Difference) -> str | None:
        # A package lists the folders above its files, but a change to one that was there is not its doing.
        stays = difference.old and difference.new and difference.new.is_folder
        return None if stays else owners.get(difference.path)

    described: list[dict[str, object]] = []
    unlisted, path_bytes, text_bytes = 0, 0, 0
    for difference in sorted(differences, key=lambda each: owner(each) is not None):
        (path, old, new), package = difference, owner(difference)
        path_bytes += len(path)
        if len(described) >= MAX_FILES or path_bytes > MAX_PATH_BYTES:
            unlisted += package is None
            continue
        entry = new or old
        file: dict[str, object] = {
            "path": printable(path),
            "change": "changed" if old and new else "added" if new else "gone",
            "kind": KINDS.get(stat.S_IFMT(entry.mode if entry else 0), "other"),
            "package": package,
        }
        # Added files get half the room, so that a heap of them cannot crowd out an edit.
        if not package and text_bytes < (MAX_TEXT_BYTES if old else MAX_TEXT_BYTES // 2):
            before = _text(originals.content(path, old)) if old and _is_small(old) else None
            after = _text(content_of(path)) if new and _is_small(new) else None
            text_bytes += len(before or "") + len(after or "")
            file.update(before=before, after=after)
        described.append(file)
    return described, unlisted


def _is_small(entry: Entry) -> bool:
    return entry.is_file and entry.size <= MAX_TEXT


def _text(content: bytes | None) -> str | None:
    try:
        return None if content is None or b"\0" in content else content.decode()
    except UnicodeDecodeError:
        return None
