"""Places in the guest's own source."""

import inspect
import traceback
from collections.abc import Callable

Place = tuple[str, int | None]
"""A path and a line."""

OWN_FILES: set[str] = set()


class FailedAt(AssertionError):
    """A failure that is noticed after the line that caused it."""

    def __init__(self, message: str, place: Place | None, help: str) -> None:
        super().__init__(message)
        self.place = place
        self.help = help


def caller() -> Place | None:
    """The innermost line of the guest that is running."""
    frames = traceback.walk_stack(inspect.currentframe())
    return next(((it.f_code.co_filename, line) for it, line in frames if it.f_code.co_filename in OWN_FILES), None)


def definition(function: Callable[..., object]) -> Place | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code and code.co_filename in OWN_FILES else None
