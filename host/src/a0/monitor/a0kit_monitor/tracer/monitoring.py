"""Hands the events of `sys.monitoring` to the other modules.

Code that is not a plugin's reports its first start and no later one, so A0 keeps its speed.
"""

import asyncio
import contextlib
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from . import background, entry_points, exceptions, loaded
from .stack import PLUGINS_FOLDER, is_a0s, is_plugins

# Python keeps the other ids for debuggers, profilers and coverage.
TOOL = 4
EVENTS, DISABLE = sys.monitoring.events, sys.monitoring.DISABLE

# `os.getenv` and `os.path.exists` raise and catch many thousand times in a turn, and that event cannot be disabled.
LOOKUPS = {"<frozen _collections_abc>", "<frozen genericpath>", "<frozen os>", "<frozen posixpath>"}

LIBRARY_RETURNS: dict[CodeType, Callable[[FrameType, Any], None]] = {
    threading.Thread.start.__code__: lambda frame, _: background.on_start(frame, frame.f_locals["self"]),
    asyncio.gather.__code__: exceptions.on_gather,
    **{scheduler.__code__: background.on_start for scheduler in background.SCHEDULERS},
}


def start() -> None:
    if sys.monitoring.get_tool(TOOL):
        return
    sys.monitoring.use_tool_id(TOOL, "a0kit")
    _listen(EVENTS.PY_START, _on_start)
    _listen(EVENTS.PY_RETURN, _on_return)
    _listen(EVENTS.CALL, _on_call)
    sys.monitoring.register_callback(TOOL, EVENTS.RAISE, _on_raise)
    sys.monitoring.register_callback(TOOL, EVENTS.PY_UNWIND, _on_unwind)
    for code in LIBRARY_RETURNS:
        sys.monitoring.set_local_events(TOOL, code, EVENTS.PY_RETURN)
    sys.monitoring.set_events(TOOL, EVENTS.PY_START | EVENTS.RAISE | EVENTS.PY_UNWIND)


def _listen(event: int, listener: Callable[..., object]) -> None:
    def callback(_code: CodeType, _offset: int, *details: object) -> object:
        return _tell(listener, *details)

    sys.monitoring.register_callback(TOOL, event, callback)


def _tell(listener: Callable[..., object], *details: object) -> object:
    """Only a callback may call this, since the watched frame is the callback's caller."""
    # An exception from here would be raised in the code that is watched.
    with contextlib.suppress(Exception):
        return listener(sys._getframe(2), *details)
    return None


def _on_raise(code: CodeType, _offset: int, error: BaseException) -> None:
    if code.co_filename not in LOOKUPS:
        _tell(exceptions.on_raise, error)


def _on_unwind(code: CodeType, _offset: int, error: BaseException) -> None:
    if code.co_filename.startswith(PLUGINS_FOLDER):
        _tell(exceptions.on_unwind, error)


def _on_start(frame: FrameType) -> object:
    code = frame.f_code
    is_method = code.co_name in entry_points.METHODS
    if is_plugins(code):
        returns = EVENTS.PY_RETURN if is_method or code.co_name == "<module>" else 0
        sys.monitoring.set_local_events(TOOL, code, returns | (EVENTS.CALL if "exception" in code.co_names else 0))
    # A plugin's class may inherit the method from one of A0's.
    if is_method and (is_plugins(code) or is_a0s(code)):
        entry_points.on_call(frame)
        return None
    return DISABLE


def _on_return(frame: FrameType, value: object) -> None:
    if frame.f_code.co_name == "<module>":
        loaded.on_module_end(frame)
        entry_points.on_module_end(frame)
    elif is_plugins(frame.f_code):
        entry_points.on_return(frame, value)
    else:
        LIBRARY_RETURNS[frame.f_code](frame, value)


def _on_call(_frame: FrameType, function: object, first_argument: object) -> object:
    if getattr(function, "__name__", None) != "exception":
        return DISABLE
    exceptions.on_asked_for(getattr(function, "__self__", first_argument))
    return None
