"""Extension points. A folder that names no point is ignored without a word, as in A0."""

import contextlib
import functools
import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from helpers import modules, plugins, subagents

_UNSET = object()


class Extension:
    def __init__(self, agent: Any, **kwargs: Any) -> None:
        self.agent, self.kwargs = agent, kwargs

    @abstractmethod
    def execute(self, **kwargs: Any) -> Any: ...


def call_extensions_sync(extension_point: str, agent: Any = None, **kwargs: Any) -> None:
    for extension in _classes(extension_point):
        if inspect.isawaitable(extension(agent=agent).execute(**kwargs)):
            raise ValueError(f"Extension {extension.__name__} returned awaitable in sync mode")


async def call_extensions_async(extension_point: str, agent: Any = None, **kwargs: Any) -> None:
    for extension in _classes(extension_point):
        if inspect.isawaitable(result := extension(agent=agent).execute(**kwargs)):
            await result


def extensible(function: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a function a `start` and an `end` point, at which extensions may set its result or its exception."""
    point = "/".join(["_functions", *function.__module__.split("."), *function.__qualname__.split(".")])

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        data: dict[str, Any] = {"args": args, "kwargs": kwargs, "result": _UNSET, "exception": None}
        call_extensions_sync(f"{point}/start", _agent_among(args), data=data)
        if _outcome(data) is _UNSET:
            with _keeping_exception(data):
                data["result"] = function(*data["args"], **data["kwargs"])
        call_extensions_sync(f"{point}/end", _agent_among(args), data=data)
        return _outcome(data, None)

    @functools.wraps(function)
    async def call_async(*args: Any, **kwargs: Any) -> Any:
        data: dict[str, Any] = {"args": args, "kwargs": kwargs, "result": _UNSET, "exception": None}
        await call_extensions_async(f"{point}/start", _agent_among(args), data=data)
        if _outcome(data) is _UNSET:
            with _keeping_exception(data):
                data["result"] = await function(*data["args"], **data["kwargs"])
        await call_extensions_async(f"{point}/end", _agent_among(args), data=data)
        return _outcome(data, None)

    return call_async if inspect.iscoroutinefunction(function) else call


def _agent_among(arguments: tuple[Any, ...]) -> Any:
    return next((each for each in arguments if type(each).__name__ == "Agent"), None)


@contextlib.contextmanager
def _keeping_exception(data: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 - `_outcome` raises it
        data["exception"] = error


def _outcome(data: dict[str, Any], if_unset: object = _UNSET) -> Any:
    if data["exception"]:
        raise data["exception"]
    return if_unset if data["result"] is _UNSET else data["result"]


def get_webui_extensions(extension_point: str, filters: list[str]) -> list[str]:
    paths = (path for pattern in filters or ["*"] for path in _files(f"webui/{extension_point}", pattern))
    return [str(path.relative_to("/a0")) for path in paths]


def _files(folder: str, pattern: str) -> Iterator[Path]:
    for path in subagents.get_paths(None, "extensions", folder):
        yield from sorted(Path(path).glob(pattern))


def _classes(point: str) -> list[type[Extension]]:
    """In the order of file names. Of two files with one name, the first wins."""
    if ("extensions", point) not in plugins.cache:
        by_name: dict[str, list[type[Extension]]] = {}
        for path in _files(f"python/{point}", "*.py"):
            by_name.setdefault(path.name, modules.load_classes_from_file(str(path), Extension))
        plugins.cache["extensions", point] = [found for name in sorted(by_name) for found in by_name[name]]
    classes: list[type[Extension]] = plugins.cache["extensions", point]
    return classes
