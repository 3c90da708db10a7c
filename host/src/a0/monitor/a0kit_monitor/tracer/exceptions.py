"""Logs each exception that leaves a plugin's code, and takes it back if the plugin gets it after all."""

import asyncio
import concurrent.futures
import contextlib
import inspect
import sys
import traceback
from types import FrameType

from . import entry_points, events, failed_calls
from .stack import Frame, at, is_a0s, is_plugins, works_for_plugin

# The attribute of a logged exception that holds its number. Holding the exception would keep its frames alive.
NUMBER = "_a0kit_event"
# The attribute that holds the line at fault, where that is not in the traceback.
CULPRIT = "_a0kit_culprit"
MAX_FRAMES = 40
MAX_MESSAGE = 4000

# A library may catch what these raise as an answer, as `Mapping.get` does.
PROTOCOL_METHODS = {"__getattr__", "__getattribute__", "__getitem__", "__len__", "__iter__"}


def on_raise(frame: FrameType, error: BaseException) -> None:
    """Called for each frame that an exception reaches, whether or not it is caught there."""
    if is_plugins(frame.f_code):
        take_back(error)
    elif frame.f_code.co_name == "source_to_code":
        if culprit := failed_calls.of_compiling(frame, error):
            _blame(culprit, frame, error)
    elif not (callee := error.__traceback__ and error.__traceback__.tb_next):
        if culprit := failed_calls.of_calling(frame, error):
            entry_points.count_first(culprit["path"])
            _blame(culprit, frame, error)
    elif is_plugins(callee.tb_frame.f_code):
        is_answer = callee.tb_frame.f_code.co_name in PROTOCOL_METHODS and not is_a0s(frame.f_code)
        if not is_answer and _leaves(frame, error):
            _log(error, entry_points.file_of(callee.tb_frame))


def on_unwind(frame: FrameType, error: BaseException) -> None:
    """`frame` is the plugin's. The exception of a task reaches no further frame."""
    if frame.f_code.co_flags & inspect.CO_COROUTINE and _leaves(frame.f_back, error):
        _log(error, entry_points.file_of(frame))


def on_gather(frame: FrameType, results: "asyncio.Future[list[object]]") -> None:
    def take_all_back(_: object) -> None:
        for result in [] if results.cancelled() or results.exception() else results.result():
            take_back(result)

    if frame.f_locals["return_exceptions"] and works_for_plugin(frame):
        results.add_done_callback(take_all_back)


def on_asked_for(future: object) -> None:
    """The plugin calls `future.exception()`."""
    if (
        (asyncio.isfuture(future) or isinstance(future, concurrent.futures.Future))
        and future.done()
        and not future.cancelled()
    ):
        take_back(future.exception())


def take_back(error: object) -> None:
    """Also those that a library has wrapped in it."""
    if isinstance(error, BaseException):
        for each in (error, error.__cause__):
            events.remove(vars(each).pop(NUMBER, 0) if each is not None else 0)
        for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
            take_back(member)


def _blame(culprit: Frame, receiver: FrameType, error: BaseException) -> None:
    vars(error)[CULPRIT] = culprit
    if _leaves(receiver, error):
        _log(error, culprit["path"])


def _leaves(receiver: FrameType | None, error: BaseException) -> bool:
    is_fault = isinstance(error, Exception | SystemExit) and not isinstance(error, StopIteration | StopAsyncIteration)
    return is_fault and NUMBER not in vars(error) and not works_for_plugin(receiver)


def _frames(error: BaseException) -> list[Frame]:
    frames = [at(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    frames = [frame for frame in frames if not frame["path"].startswith("<frozen importlib")]
    del frames[MAX_FRAMES // 2 : -MAX_FRAMES // 2]
    return [*frames, vars(error)[CULPRIT]] if CULPRIT in vars(error) else frames


def _log(error: BaseException, entry_point: str) -> None:
    event = {
        "classes": [each.__name__ for each in type(error).__mro__[:-1]],
        "message": _message(error)[:MAX_MESSAGE].encode(errors="backslashreplace").decode(),
        "frames": _frames(error),
        "entry_point": entry_point,
        "chat": _chat(),
    }
    vars(error)[NUMBER] = events.add("exceptions", event)


def _message(error: BaseException) -> str:
    with contextlib.suppress(Exception):
        return str(error)
    return ""


def _chat() -> str | None:
    with contextlib.suppress(KeyError, AttributeError):
        return str(sys.modules["agent"].AgentContext.current().id)
    return None
