"""The threads, tasks and timers in which a plugin's work goes on."""

import asyncio
import concurrent.futures
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FrameType
from weakref import WeakKeyDictionary

from .stack import PLUGINS_FOLDER, Frame, at, current, folder_of, is_a0s, is_plugins, outwards

# Each returns the work that it starts.
SCHEDULERS = (
    asyncio.BaseEventLoop.create_task,
    asyncio.BaseEventLoop.call_at,
    asyncio.run_coroutine_threadsafe,
    concurrent.futures.ThreadPoolExecutor.submit,
)
# A plugin that calls one of these means to start something. Other functions do so for their own ends.
STARTERS = {"call_at", "call_later", "create_task", "ensure_future", "start"}
DEFERRED_TASK = "/a0/helpers/defer.py"


@dataclass(frozen=True)
class Origin:
    """The plugin's line under which something was started."""

    at: Frame
    is_direct: bool
    # A0's event loops and the workers of a pool stay, and serve others too.
    is_shared: bool


@dataclass(frozen=True)
class Work:
    kind: str
    name: str
    # The outermost first.
    stack: list[Frame]
    origin: Origin | None
    # The thread that it runs on.
    thread: int | None

    def own_frames(self, folder: str) -> list[Frame]:
        return [frame for frame in self.stack if frame["path"].startswith(folder)]

    def started_by(self, folder: str) -> Origin | None:
        return self.origin if self.origin and self.origin.at["path"].startswith(folder) else None

    def is_call_from_a0(self, folder: str) -> bool:
        paths = [frame["path"] for frame in self.stack if frame["path"].startswith("/a0/")]
        first = next((index for index, path in enumerate(paths) if path.startswith(folder)), 0)
        return first > 0 and paths[first - 1] != DEFERRED_TASK


# It has all tasks, since one that A0 has started may run a plugin's code.
_origins: WeakKeyDictionary[object, Origin | None] = WeakKeyDictionary()

# A0's background tasks. They call extensions too, such as after a turn has answered.
_deferred: WeakKeyDictionary[concurrent.futures.Future[object], None] = WeakKeyDictionary()


def on_start(frame: FrameType, work: object) -> None:
    if (
        isinstance(work, concurrent.futures.Future)
        and frame.f_back
        and frame.f_back.f_code.co_filename == DEFERRED_TASK
    ):
        _deferred[work] = None
    origin = _origin(frame)
    if origin or asyncio.isfuture(work):
        _origins[work] = origin


def unfinished(plugin: str) -> list[list[Frame]]:
    return [work.stack for work in _all() if work.own_frames(folder_of(plugin))]


def forget_tasks_of_a0() -> None:
    _deferred.clear()


def running() -> list[str]:
    """All that could still act for a plugin."""
    found = [
        f"the {work.kind} `{work.name}`"
        for work in _all()
        if work.own_frames(PLUGINS_FOLDER) or (work.origin and not (work.kind == "thread" and work.origin.is_shared))
    ]
    futures = (reference() for reference in _deferred.keyrefs())
    return found + ["a task of A0's" for future in futures if future and not future.done()]


def leftovers(plugin: str, seconds: float) -> list[dict[str, object]]:
    """What the plugin has started, and does not end within that time."""
    deadline = time.monotonic() + seconds
    while (found := list(_leftovers(folder_of(plugin)))) and time.monotonic() < deadline:
        time.sleep(0.05)
    threads = {work.thread for work, _ in found if work.kind == "thread"}
    # The tasks of a thread's own event loop end with that thread.
    found = [(work, place) for work, place in found if work.kind == "thread" or work.thread not in threads]
    return [{"kind": work.kind, "name": work.name, "at": place} for work, place in found]


def _leftovers(folder: str) -> Iterator[tuple[Work, Frame]]:
    for work in _all():
        origin, frames = work.started_by(folder), work.own_frames(folder)
        if origin and origin.is_direct:
            yield work, origin.at
        elif frames and not work.is_call_from_a0(folder):
            yield work, frames[0]


def _origin(frame: FrameType) -> Origin | None:
    between: list[CodeType] = []
    for caller in outwards(frame):
        if is_plugins(caller.f_code):
            is_shared = any(is_a0s(code) or "/concurrent/futures/" in code.co_filename for code in between)
            is_direct = not is_shared and all(code.co_name in STARTERS for code in between)
            return Origin(current(caller), is_direct, is_shared)
        between.append(caller.f_code)
    return None


def _all() -> Iterator[Work]:
    frames = sys._current_frames()
    for thread in threading.enumerate():
        if frame := frames.get(thread.ident or 0):
            yield Work("thread", thread.name, _calls(frame), _origins.get(thread), thread.ident)
    for work in (reference() for reference in _origins.keyrefs()):
        if asyncio.isfuture(work) and not work.done() and work.get_loop().is_running():
            coroutine = work.get_coro()  # type: ignore[attr-defined]
            stack = list(_awaits(coroutine))
            names = (frame["function"] for frame in stack if frame["path"].startswith(PLUGINS_FOLDER))
            name = next(names, getattr(coroutine, "__name__", "?"))
            yield Work("task", name, stack, _origins[work], getattr(work.get_loop(), "_thread_id", None))
        elif isinstance(work, asyncio.TimerHandle) and _is_due(work):
            yield Work("task", getattr(work._callback, "__name__", "?"), [], _origins.get(work), None)  # type: ignore[attr-defined]
        elif isinstance(work, concurrent.futures.Future) and not work.done():
            yield Work("task", "submit", [], _origins[work], None)


def _is_due(timer: asyncio.TimerHandle) -> bool:
    loop = timer._loop  # type: ignore[attr-defined]
    return bool(not timer.cancelled() and loop.is_running() and timer.when() > loop.time())


def _calls(innermost: FrameType) -> list[Frame]:
    return [at(frame.f_code, line) for frame, line in traceback.walk_stack(innermost)][::-1]


def _awaits(coroutine: object) -> Iterator[Frame]:
    while frame := getattr(coroutine, "cr_frame", None):
        yield current(frame)
        coroutine = getattr(coroutine, "cr_await", None)
