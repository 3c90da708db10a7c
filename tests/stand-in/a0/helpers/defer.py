"""Coroutines that run in a thread of their own. Tasks that name the same thread share its event loop."""

import asyncio
import functools
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any


class EventLoopThread:
    def __init__(self, name: str) -> None:
        self.name = name
        self.loop: asyncio.AbstractEventLoop | None = None
        self.thread: threading.Thread | None = None

    def run_coroutine(self, coroutine: Coroutine[Any, Any, Any]) -> Future[Any]:
        if not self.loop:
            self.loop = asyncio.new_event_loop()
            self.thread = threading.Thread(target=self.loop.run_forever, name=self.name, daemon=True)
            self.thread.start()
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop)


_thread_named = functools.cache(EventLoopThread)


class DeferredTask:
    def __init__(self, thread_name: str = "Background") -> None:
        self.event_loop_thread = _thread_named(thread_name)
        self._future: Future[Any] | None = None

    def start_task(self, func: Callable[..., Coroutine[Any, Any, Any]], *args: Any, **kwargs: Any) -> "DeferredTask":
        self._future = self.event_loop_thread.run_coroutine(func(*args, **kwargs))
        return self

    def is_alive(self) -> bool:
        return bool(self._future and not self._future.done())

    def kill(self) -> None:
        if self._future:
            self._future.cancel()

    async def result(self) -> Any:
        return await asyncio.wrap_future(self._future) if self._future else None
