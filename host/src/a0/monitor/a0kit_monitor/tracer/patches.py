"""What a plugin has put into the modules and classes of A0 and of its libraries."""

import dis
import functools
import itertools
from collections.abc import Iterator
from types import FunctionType, MethodType

from .. import leftovers
from . import loaded
from .stack import PLUGINS_FOLDER, Frame, at, folder_of, is_plugins

# Where each kind of wrapper keeps its function.
WRAPPERS: dict[type, str] = {
    MethodType: "__func__",
    classmethod: "__func__",
    staticmethod: "__func__",
    property: "fget",
    functools.partial: "func",
    functools.partialmethod: "func",
}


def of(plugin: str) -> list[dict[str, object]]:
    folder = folder_of(plugin)
    names = {name for code in loaded.all_code(folder) for name in code.co_names}
    found: dict[str, Frame] = {}
    # The line that assigns a function says more than the one that defines it.
    for name, place in [*_replaced_values(folder, names), *_inserted_code(folder, names)] if names else ():
        found.setdefault(name, place)
    return [{"kind": "patch", "name": name, "at": found[name]} for name in sorted(found)]


def _inserted_code(folder: str, names: set[str]) -> Iterator[tuple[str, Frame]]:
    for module_name, module in leftovers.loaded_modules().items():
        if str(leftovers.attributes(module).get("__file__")).startswith(PLUGINS_FOLDER):
            continue
        for label, owner in leftovers.owners(module_name, module):
            for name, value in leftovers.attributes(owner).items():
                # Libraries fill their own caches with whatever passes by, so the plugin must name a container.
                values = leftovers.items(value) if type(value) in leftovers.CONTAINERS and name in names else [value]
                for each in values:
                    if (place := _definition(each)) and place["path"].startswith(folder):
                        yield f"{label}.{name}", place


def _definition(value: object) -> Frame | None:
    """Asks only for its type, since `isinstance` would make a lazy object load itself."""
    if type(value) is FunctionType:
        # A library's decorator keeps the plugin's function in `__wrapped__`.
        inner = value if is_plugins(value.__code__) else vars(value).get("__wrapped__")
        return at(inner.__code__) if type(inner) is FunctionType else None
    if type(value) in WRAPPERS:
        return _definition(getattr(value, WRAPPERS[type(value)]))
    return loaded.classes.get(value if type(value) is type else type(value))


def _replaced_values(folder: str, names: set[str]) -> Iterator[tuple[str, Frame]]:
    """Those that differ from the baseline, and that the plugin assigns as `owner.name = ...`."""
    changed = {(label.rpartition(".")[2], name): f"{label}.{name}" for label, name in leftovers.replaced(names)}
    for code in loaded.all_code(folder):
        if any(name in code.co_names for _, name in changed):
            for owner, store in itertools.pairwise(dis.get_instructions(code)):
                if store.opname == "STORE_ATTR" and (patched := changed.get((owner.argval, store.argval))):
                    yield patched, at(code, store.positions.lineno if store.positions else None)
