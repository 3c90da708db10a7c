"""Which Python and system packages changed, read from the changes to their own records."""

import csv
import functools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from files import Difference, Originals, content_of

DPKG = "/var/lib/dpkg"
PYTHON_RECORD = re.compile(r".*/(?:site|dist)-packages/([^/-]+)(?:-([^/-]+)[^/]*)?\.(?:dist|egg)-info")


@dataclass
class Package:
    ecosystem: str
    name: str
    before: str | None = None
    after: str | None = None
    requires: list[str] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)


def is_record(path: str) -> bool:
    return path == f"{DPKG}/status" or (path.endswith("-info") and PYTHON_RECORD.fullmatch(path) is not None)


def changed_packages(records: list[Difference], originals: Originals) -> list[Package]:
    python = [record for record in records if not record.path.startswith(DPKG)]
    system = [package for record in records if record not in python for package in _system(record, originals)]
    return sorted([*_python(python, originals), *system], key=lambda package: (package.ecosystem, package.name))


def _python(records: list[Difference], originals: Originals) -> Iterator[Package]:
    found: dict[tuple[str, str], Package] = {}
    for path, old, new in records:
        match = PYTHON_RECORD.fullmatch(path)
        if not match or (old and new):
            continue
        site, name, version = os.path.dirname(path), _normal_name(match[1]), match[2] or "unknown"
        package = found.setdefault((site, name), Package("python", name))
        if new:
            package.after = version
            required = re.findall(r"^Requires-Dist:\s*([\w.-]+)", _text(content_of(f"{path}/METADATA")), re.MULTILINE)
            package.requires = sorted(set(map(_normal_name, required)))
            listed = _text(content_of(f"{path}/RECORD"))
        else:
            package.before = version
            listed = _old_text(f"{path}/RECORD", originals) if old and old.is_folder else ""
        files = [os.path.normpath(os.path.join(site, row[0])) for row in csv.reader(listed.splitlines()) if row]
        package.paths.update([path], files, *(_folders_above(file) for file in files))
    yield from found.values()


def _system(status: Difference, originals: Originals) -> Iterator[Package]:
    before = _installed(_old_text(status.path, originals) if status.old else "")
    after = _installed(_text(content_of(status.path)))
    records = [f"{DPKG}/info/{name}" for name in os.listdir(f"{DPKG}/info")] if after else []
    real = functools.cache(os.path.realpath)
    for name in before.keys() | after.keys():
        old, new = before.get(name, {}), after.get(name, {})
        if old.get("Version") == new.get("Version"):
            continue
        needs = ",".join(new.get(key, "") for key in ("Pre-Depends", "Depends", "Recommends"))
        requires = sorted(set(re.findall(r"(?:^|[,|])\s*([a-z0-9][a-z0-9+.-]+)", needs)))
        package = Package("system", name, old.get("Version"), new.get("Version"), requires)
        stems = f"{DPKG}/info/{name}", f"{DPKG}/info/{name}:{(new or old).get('Architecture')}"
        package.paths.update(path for path in records if path.rpartition(".")[0] in stems)
        for listing in (f"{stem}.list" for stem in stems):
            listed = _text(content_of(listing)) + (_old_text(listing, originals) if old else "")
            # A package may name `/bin/x` where `/bin` is a link to `/usr/bin`.
            package.paths.update(os.path.join(real(up), leaf) for up, leaf in map(os.path.split, listed.splitlines()))
        yield package


def _installed(status: str) -> dict[str, dict[str, str]]:
    stanzas = (dict(re.findall(r"^([\w-]+): (.*)$", stanza, re.MULTILINE)) for stanza in status.split("\n\n"))
    absent = ("not-installed", "config-files")
    return {
        each["Package"]: each for each in stanzas if "Package" in each and not each.get("Status", "").endswith(absent)
    }


def _normal_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _folders_above(path: str) -> Iterator[str]:
    while (path := os.path.dirname(path)).strip("/"):
        yield path


def _old_text(path: str, originals: Originals) -> str:
    folder, name = os.path.split(path)
    old = originals.listing(folder).get(name)
    return _text(originals.content(path, old)) if old and old.is_file else ""


def _text(content: bytes | None) -> str:
    return os.fsdecode(content or b"")
