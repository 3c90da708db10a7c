"""Extension points. A folder that names no point is ignored without a word, as in A0."""

import functools
import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from helpers import modules, plugins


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
    """Gives a synchronous function a `start` and an `end` point."""
    point = "/".join(["_functions", *function.__module__.split("."), *function.__qualname__.split(".")])

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        data: dict[str, Any] = {"args": args, "kwargs": kwargs, "exception": None}
        call_extensions_sync(f"{point}/start", data=data)
        if "result" not in data:
            data["result"] = function(*data["args"], **data["kwargs"])
        call_extensions_sync(f"{point}/end", data=data)
        return data["result"]

    return call


def get_webui_extensions(extension_point: str, filters: list[str]) -> list[str]:
    paths = (path for pattern in filters or ["*"] for path in _files(f"webui/{extension_point}", pattern))
    return [str(path.relative_to("/a0")) for path in paths]


def _files(folder: str, pattern: str) -> Iterator[Path]:
    yield from sorted(Path("/a0/usr/extensions", folder).glob(pattern))
    for plugin in plugins.get_enabled_plugins():
        yield from sorted(Path(plugins.find_plugin_dir(plugin) or "", "extensions", folder).glob(pattern))


def _classes(point: str) -> list[type[Extension]]:
    """In the order of file names. Of two files with one name, the first wins."""
    if ("extensions", point) not in plugins.cache:
        by_name: dict[str, list[type[Extension]]] = {}
        for path in _files(f"python/{point}", "*.py"):
            by_name.setdefault(path.name, modules.load_classes_from_file(str(path), Extension))
        plugins.cache["extensions", point] = [found for name in sorted(by_name) for found in by_name[name]]
    classes: list[type[Extension]] = plugins.cache["extensions", point]
    return classes
