"""A rule's view of the repository."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, TypeVar

import yaml  # type: ignore[import-not-found, import-untyped, unused-ignore]
from componentize_py_types import Err
from wit_world.imports import a0, findings, repo, settings
from wit_world.imports.a0 import Fact as Fact
from wit_world.imports.repo import Entry as Entry

from ._errors import Skip, Trouble, Unreadable

T = TypeVar("T")


@dataclass(frozen=True)
class Edit:
    """A replacement that `check --fix` may make unasked. `span` indexes `Repo.text(path)`."""

    path: str
    span: tuple[int, int]
    replacement: str


class Repo:
    """The repository under test. Paths are relative to its root and use `/`."""

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """Everything but folders, in the order of the paths."""
        return {entry.path: entry for entry in repo.entries()}

    def exists(self, path: str) -> bool:
        return path in self.entries

    def glob(self, pattern: str) -> list[str]:
        """The paths that match a pattern such as `api/*.py` or `docs/**/*.md`."""
        return [path for path in self.entries if PurePosixPath(path).full_match(pattern)]

    def read(self, path: str) -> bytes:
        """The file's exact bytes. Raises `Unreadable`."""
        return _read(repo.read, path)

    def text(self, path: str) -> str:
        """The file's text, without a byte order mark and with LF line ends. Raises `Unreadable`."""
        return _read(repo.read_text, path)

    def yaml(self, path: str) -> Any:
        """The file's value as A0 reads it, with `yaml.safe_load`. Skips the rule if it is not YAML."""
        text = self.text(path)
        try:
            return yaml.safe_load(text)
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise Skip(f"`{path}` does not load as YAML") from error

    def plugin_path(self, path: str) -> str:
        """The repository path of a file of the plugin. Skips the rule when there is no plugin."""
        folder = repo.plugin_dir()
        if folder is None:
            raise Skip("no plugin was found")
        return f"{folder}/{path}" if folder else path

    @property
    def profile(self) -> str:
        return settings.profile()

    @property
    def options(self) -> dict[str, Any]:
        """The running rule's `options`."""
        return dict(json.loads(settings.options()))

    def setting(self, key: str) -> Any:
        """A top-level key of `a0kit.yml`, or None."""
        return json.loads(settings.get(key) or "null")

    def facts(self, kind: str, prefix: str = "") -> list[Fact]:
        """What releases of Agent Zero offer under the names that start with `prefix`."""
        return a0.search(kind, prefix)

    def report(
        self,
        message: str,
        *,
        path: str | None = None,
        line: int | None = None,
        column: int = 1,
        span: tuple[int, int] | None = None,
        help: str | None = None,
        lower: str | None = None,
        conceal: bool = False,
        edits: Iterable[Edit] = (),
    ) -> None:
        """Records a fault, and goes on.

        `span` indexes `text(path)`, as `re.Match.span()` does. `lower` says why it is only a
        warning, and `conceal` masks the text at `span` all over the report.
        """
        finding = findings.Finding(message)
        if path is not None and span is not None:
            finding.span(path, *self._in_bytes(path, span))
        elif path is not None and line is not None:
            finding.at(path, line, column)
        elif path is not None:
            finding.in_file(path)
        if help is not None:
            finding.help(help)
        if lower is not None:
            finding.lower(lower)
        if conceal:
            finding.conceal()
        for edit in edits:
            finding.edit(edit.path, *self._in_bytes(edit.path, edit.span), edit.replacement)

    def _in_bytes(self, path: str, span: tuple[int, int]) -> tuple[int, int]:
        text = self.text(path)
        return len(text[: span[0]].encode()), len(text[: span[1]].encode())


REPO = Repo()


def _read(read: Callable[[str], T], path: str) -> T:
    try:
        return read(path)
    except Err as error:
        match error.value:
            case repo.ReadError_Other(why):
                raise Trouble(f"`{path}` cannot be read: {why}") from None
            case repo.ReadError_NotFound():
                fault = "does not exist"
            case repo.ReadError_TooLarge(limit):
                fault = f"is larger than the limit of {limit} bytes"
            case repo.ReadError_NotUtf8():
                fault = "is not UTF-8"
            case _:
                fault = "is not a regular file"
        raise Unreadable(f"`{path}` {fault}") from None
