"""Whose code is running."""

from collections.abc import Iterator
from types import FrameType

# Plugins are installed here, and so is all else that a user adds to A0.
USER_FOLDER = "/a0/usr/"


def files(frame: FrameType | None) -> Iterator[str]:
    """The file of each call on a stack, innermost first."""
    while frame:
        yield frame.f_code.co_filename
        frame = frame.f_back


def has_plugin_code(frame: FrameType | None) -> bool:
    return any(file.startswith(USER_FOLDER) for file in files(frame))
