"""The code and the classes that plugins have loaded.

A0 runs most of their files by path, so `sys.modules` and `inspect` know nothing of them.
"""

from collections.abc import Iterator
from types import CodeType, FrameType
from weakref import WeakKeyDictionary

from .stack import Frame, at, nested

# By file. It keeps no function or class alive, which would look like a leftover.
modules: dict[str, CodeType] = {}
classes: WeakKeyDictionary[type, Frame] = WeakKeyDictionary()


def on_module_end(frame: FrameType) -> None:
    modules[frame.f_code.co_filename] = frame.f_code
    bodies = {code.co_qualname: code for code in nested(frame.f_code)}
    for each in classes_in(frame):
        if each.__module__ == frame.f_globals.get("__name__") and each.__qualname__ in bodies:
            classes.setdefault(each, at(bodies[each.__qualname__]))


def classes_in(module: FrameType) -> list[type]:
    # `isinstance` would make a lazy object load itself.
    return [value for value in module.f_globals.values() if issubclass(type(value), type)]


def all_code(folder: str = "") -> Iterator[CodeType]:
    for file, module in modules.copy().items():
        if file.startswith(folder):
            yield from nested(module)
