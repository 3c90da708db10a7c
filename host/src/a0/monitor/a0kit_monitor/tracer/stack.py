"""Frames, and whose code they run."""

from collections.abc import Iterator
from types import CodeType, FrameType
from typing import TypedDict

PLUGINS_FOLDER = "/a0/usr/plugins/"

# An event loop runs each task from here. What lies outside has nothing to do with that task.
EVENT_LOOP = "/asyncio/events.py"


class Frame(TypedDict):
    path: str
    line: int
    function: str


def folder_of(plugin: str) -> str:
    return f"{PLUGINS_FOLDER}{plugin}/"


def is_plugins(code: CodeType) -> bool:
    return code.co_filename.startswith(PLUGINS_FOLDER)


def is_a0s(code: CodeType) -> bool:
    return code.co_filename.startswith("/a0/") and not is_plugins(code)


def at(code: CodeType, line: int | None = None) -> Frame:
    """Without a line, the start of the code."""
    return {"path": code.co_filename, "line": line or code.co_firstlineno, "function": code.co_name}


def current(frame: FrameType) -> Frame:
    return at(frame.f_code, frame.f_lineno)


def outwards(frame: FrameType | None) -> Iterator[FrameType]:
    """The frame and its callers in the same task."""
    while frame and not frame.f_code.co_filename.endswith(EVENT_LOOP):
        yield frame
        frame = frame.f_back


def works_for_plugin(frame: FrameType | None) -> bool:
    """Whether it is a plugin's code, or a library that a plugin has called."""
    owner = next((each.f_code for each in outwards(frame) if is_plugins(each.f_code) or is_a0s(each.f_code)), None)
    return bool(owner and is_plugins(owner))


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function and class in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)
