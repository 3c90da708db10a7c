"""One turn of a chat, which A0 runs as a task in an event loop that all chats share."""

import asyncio
import ctypes
import sys
import threading
import traceback
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from ..frames import USER_FOLDER, has_plugin_code
from .messages import text_of

# How long the event loop may take to notice that a turn is to stop.
PATIENCE_SECONDS = 0.5


@dataclass(frozen=True)
class State:
    # `asking`, `answered`, `failed`, `endless` or `busy`.
    kind: str
    text: str | None = None


ASKING, ENDLESS, NO_ANSWER = State("asking"), State("endless"), State("answered", "")


def future_of(context: Any) -> "Future[object] | None":
    """That of the chat's latest turn."""
    return getattr(context.task, "_future", None)


class Turn:
    def __init__(self, task: Any, future: "Future[object]") -> None:
        self.future = future
        self._task, self._runner = task, task.event_loop_thread
        self._thread: threading.Thread = self._runner.thread
        self._loop: asyncio.AbstractEventLoop = self._runner.loop

    def ending(self) -> State | None:
        if self.future.cancelled():
            # A plugin may end a turn on purpose.
            return NO_ANSWER
        if self.future.done():
            error = self.future.exception()
            return State("failed", _describe(error)) if error else State("answered", text_of(self.future.result()))
        if not self._thread.is_alive():
            self._abandon_thread()
            return State("failed", "SystemExit: the turn ended the thread in which A0 runs all chats")
        return None

    def stop(self) -> None:
        if self._task._future is self.future:
            self._task.kill()
        if self._is_blocked():
            # That ends a busy loop at once, and any other call when it returns.
            interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
            interrupt(ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(asyncio.CancelledError))
            if self._is_blocked():
                self._abandon_thread()

    def _is_blocked(self) -> bool:
        """Whether a plugin's code keeps the event loop from doing anything else."""
        reached = threading.Event()
        self._loop.call_soon_threadsafe(reached.set)
        return not reached.wait(PATIENCE_SECONDS) and has_plugin_code(
            sys._current_frames().get(self._thread.ident or 0)
        )

    def _abandon_thread(self) -> None:
        """A0 then starts another for the next turn."""
        if self._runner.thread is self._thread:
            self._thread.name = "a0kit-abandoned"
            self._runner.loop = self._runner.thread = None


def _describe(error: BaseException) -> str:
    """The exception, and then the frames that are a plugin's or else the last one."""
    while type(error).__name__ == "HandledException" and error.args and isinstance(error.args[0], BaseException):
        error = error.args[0]
    frames = traceback.extract_tb(error.__traceback__)
    shown = [frame for frame in frames if frame.filename.startswith(USER_FOLDER)] or frames[-1:]
    return text_of(f"{type(error).__name__}: {error}\n{''.join(traceback.format_list(shown))}".rstrip())
