"""Finds the plugin's line behind an exception whose traceback has no frame of the plugin."""

import inspect
import itertools
import linecache
import re
from collections.abc import Iterator
from types import CodeType, FrameType

from . import loaded
from .stack import EVENT_LOOP, PLUGINS_FOLDER, Frame, at, is_a0s, is_plugins

# Besides A0, these call what a plugin hands them.
RUNNERS = ("/threading.py", "/concurrent/futures/thread.py", EVENT_LOOP)
BASE_CLASSES = ("/a0/helpers/api.py", "/a0/helpers/extension.py", "/a0/helpers/tool.py")

WRONG_ARGUMENTS = re.compile(r"([\w.<>]+)\(\) (got|missing|takes) ")
NOT_AWAITABLE = re.compile(r"can't be (used in 'await'|awaited)")
ABSTRACT = "Can't instantiate abstract class"
NOT_AWAITED = "returned awaitable in sync mode"


def of_compiling(frame: FrameType, error: BaseException) -> Frame | None:
    """`frame` is that of importlib's `source_to_code`. Some errors do not name their file."""
    path = str(frame.f_locals.get("path"))
    line = getattr(error, "lineno", None) or 1
    return {"path": path, "line": line, "function": "<module>"} if path.startswith(PLUGINS_FOLDER) else None


def of_calling(frame: FrameType, error: BaseException) -> Frame | None:
    """`frame` has raised the error itself."""
    code = frame.f_code
    if type(error) is AttributeError and code.co_filename in BASE_CLASSES:
        # An inherited method misses what the overridden one would have set.
        return loaded.classes.get(type(error.obj))
    if type(error) not in (TypeError, ValueError) or not (is_a0s(code) or code.co_filename.endswith(RUNNERS)):
        return None
    message = str(error)
    if wrong := WRONG_ARGUMENTS.match(message):
        named = [method for method in _methods(frame, "__init__") if method.co_qualname == wrong[1]]
        named = named or [each for each in loaded.all_code() if each.co_qualname == wrong[1]]
        return at(named[0]) if len(named) == 1 else None
    if NOT_AWAITABLE.search(message):
        return next((at(method) for method in _methods(frame) if not method.co_flags & inspect.CO_COROUTINE), None)
    if NOT_AWAITED in message:
        return next(map(at, _methods(frame, "execute")), None)
    if message.startswith(ABSTRACT):
        return next((loaded.classes[each] for each in _classes(frame)), None)
    return None


def _words(frame: FrameType) -> list[str]:
    """Those of the expression that has failed."""
    first, last, *_ = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    lines = linecache.getlines(frame.f_code.co_filename)[(first or 1) - 1 : last]
    return list(dict.fromkeys(re.findall(r"\w+", "".join(lines))))


def _classes(frame: FrameType) -> Iterator[type]:
    """The classes of plugins that the expression names, or names an instance of."""
    for value in map(frame.f_locals.get, _words(frame)):
        if (each := value if isinstance(value, type) else type(value)) in loaded.classes:
            yield each


def _methods(frame: FrameType, *other_names: str) -> Iterator[CodeType]:
    """The methods of those classes that it names."""
    for each, name in itertools.product(_classes(frame), [*_words(frame), *other_names]):
        code = getattr(inspect.unwrap(inspect.getattr_static(each, name, object)), "__code__", None)
        if isinstance(code, CodeType) and is_plugins(code):
            yield code
