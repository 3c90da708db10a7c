"""The guest's own source: where it comes from, and what its exceptions look like."""

import functools
import io
import json
import os
import sys
import traceback
from dataclasses import dataclass
from typing import NoReturn

from wit_world.imports import repo, settings

from .._places import OWN_FILES, FailedAt
from .._rules import DECLARED, declare
from . import importer, undeclared

# `a0kit component build` writes the script over this, in the component's memory image. It is
# made in place, so that the image holds it only once.
SLOT = bytearray(b" ") * (2 << 20)
SLOT[:12] = b"a0kit:script"
SLOT[-1:] = b"\n"


class Log(io.TextIOBase):
    """Sends what the script prints to a0kit's log."""

    def write(self, text: str) -> int:
        if text.strip():
            repo.log(text.rstrip())
        return len(text)


@functools.cache
def load() -> None:
    """Runs the script's top level, once."""
    script = json.loads(SLOT if SLOT.startswith(b"{") else settings.get("a0kit:script") or "")
    OWN_FILES.update(script["files"])
    sys.stdout = sys.stderr = Log()
    try:
        importer.run(script["root"], script["files"], script["entries"])
    except BaseException as error:  # noqa: BLE001 - `sys.exit` must be shown too
        crash(Failure.of(error).traceback)
    has_hooks = any(not declared.manual.stage for declared in DECLARED.values())
    if has_hooks and (tests := undeclared.unnamed(script["files"])):
        # It comes last, when every hook has had its chance to call them.
        declare("hook/every-test-runs", "", "error", undeclared.report, lambda: undeclared.report(tests))


def crash(last_words: str) -> NoReturn:
    """For an export that has no way to return an error."""
    repo.log(last_words)
    os.abort()


@dataclass(frozen=True)
class Failure:
    summary: str
    traceback: str
    path: str | None
    line: int | None
    column: int
    help: str | None = None

    @staticmethod
    def of(error: BaseException) -> "Failure":
        if isinstance(error, FailedAt):
            path, line = error.place or (None, None)
            return Failure(str(error), str(error), path, line, 1, error.help)
        trace = traceback.TracebackException.from_exception(error)
        own = [index for index, frame in enumerate(trace.stack) if frame.filename in OWN_FILES]
        innermost = trace.stack[own[-1]] if own else None
        shown = trace.stack[own[0] :] if own else []
        trace.stack[:] = [frame for frame in shown if "/a0kit/" not in frame.filename and frame.filename[0] != "<"]
        summary = traceback.format_exception_only(error)[-1].strip()
        return Failure(
            summary=str(error) if isinstance(error, AssertionError) and str(error) else summary,
            traceback="".join(trace.format()).strip(),
            path=innermost.filename if innermost else None,
            line=innermost.lineno if innermost else None,
            column=(innermost.colno or 0) + 1 if innermost else 1,
        )
