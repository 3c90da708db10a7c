"""Compares A0's process with its baseline, to find what a removed plugin left in memory."""

import gc
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from importlib.machinery import PathFinder
from types import FunctionType, MethodType, ModuleType
from typing import Any

from . import usage

ABSENT = object()
CODE = (type, FunctionType, ModuleType, classmethod, staticmethod, property, type(len))
CONTAINERS = (dict, list, set)
SCALARS = (bytes, float, int, str)
# Python or A0 keeps these up to date, and they are compared in another way or not at all.
BOOKKEEPING = {"__annotations__", "__builtins__", "__slotnames__", "modules", "path_importer_cache"}


class Namespace:
    """The attributes of a module or a class, with the content of each that is a container."""

    def __init__(self, label: str, owner: object) -> None:
        self.label, self.owner, self.before = label, owner, attributes(owner)
        containers = (name for name in self.before.keys() - BOOKKEEPING if type(self.before[name]) in CONTAINERS)
        self.contents = {name: _content(self.before[name]) for name in containers}
        # The attributes of the objects that it holds, such as a singleton or a logger.
        self.objects = {name: found for name, value in self.before.items() if (found := _object_attributes(value))}

    def changes(self, used: usage.Usage) -> Iterator[str]:
        now, words = attributes(self.owner), used.words
        for name, before in self.objects.items():
            after = attributes(self.before[name])
            for attribute in used.attributes.intersection(before.keys() | after.keys()):
                if _differs(before.get(attribute, ABSENT), after.get(attribute, ABSENT)):
                    yield f"`{self.label}.{name}.{attribute}` has changed"
        for name in (self.before.keys() | now.keys()) - BOOKKEEPING:
            old, new = self.before.get(name, ABSENT), now.get(name, ABSENT)
            if old is new:
                has_changed = name in words and name in self.contents and self.contents[name] != _content(new)
            elif old is ABSENT:
                # An import adds a module to its package, and some packages load their parts at first use.
                has_changed = name in words and type(new) is not ModuleType and "__getattr__" not in now
            else:
                has_changed = name in words or issubclass(type(old), CODE)
            if has_changed:
                yield f"`{self.label}.{name}` has changed"


class Baseline:
    def __init__(self) -> None:
        self.usage = usage.of_plugins()
        self.time = time.time_ns()
        self.settings = _process_settings()
        self.environment = dict(os.environ)
        self.modules = loaded_modules()
        self.namespaces = [Namespace(*owner) for name, module in self.modules.items() for owner in owners(name, module)]
        self.lost_code: set[str] = set()
        self.lost_code.update(self._lost_code())

    def differences(self) -> Iterator[str]:
        """The cheap comparisons come first."""
        for what, now in _process_settings().items():
            if now != self.settings[what]:
                yield f"{what} has changed"
        for name in self.usage.variables:
            if os.environ.get(name) != self.environment.get(name):
                yield f"the variable `{name}` has changed"
        modules = loaded_modules()
        for name, module in modules.items():
            if module is not self.modules.get(name) and not self._is_harmless(name, module):
                yield f"the module `{name}` is still loaded"
        for namespace in self.namespaces:
            yield from namespace.changes(self.usage)
        if any(self._lost_code()):
            if "usr" in sys.modules and "usr.plugins" not in sys.modules:
                # A0 has unloaded the plugins, but for this name. The next import would replace it.
                vars(sys.modules["usr"]).pop("plugins", None)
            gc.collect()
            yield from (f"code from `{file}` is still in use" for file in self._lost_code())

    def _is_harmless(self, name: str, module: ModuleType) -> bool:
        """Whether a fresh A0 could import just this module, and no import works only because it is loaded."""
        file, spec = map(attributes(module).get, ("__file__", "__spec__"))
        if name in self.modules or (isinstance(file, str) and self._is_lost(file)):
            return False
        if "." in name:
            # After `import xml.dom`, `xml.dom` is there for one who imports only `xml`.
            return name not in self.usage.imports or str(file).startswith("/a0/")
        if not file:
            return name not in self.usage.words or name in sys.builtin_module_names or bool(PathFinder.find_spec(name))
        found = PathFinder.find_spec(name)
        return bool(found and found.origin == file) or getattr(spec, "origin", None) == "frozen"

    def _lost_code(self) -> Iterator[str]:
        """The files of live functions, such as callbacks, patches and the targets of threads, that are lost."""
        files = {each.__code__.co_filename for each in gc.get_objects() if type(each) is FunctionType}
        return filter(self._is_lost, files - self.lost_code)

    def _is_lost(self, file: str) -> bool:
        """Whether it has gone or changed since the baseline."""
        try:
            return file.startswith("/") and os.stat(file).st_ctime_ns > self.time
        except OSError:
            return True


_baseline: Baseline | None = None


def take_baseline() -> None:
    global _baseline
    _baseline = Baseline()


def first() -> str | None:
    """One thing that differs from the baseline."""
    return next(_baseline.differences(), None) if _baseline else "it has been restarted"


def replaced(names: set[str]) -> Iterator[tuple[str, str]]:
    """The functions and public constants with these names that have changed, each as its owner and its name."""
    for namespace in _baseline.namespaces if _baseline else ():
        for name in names.intersection(namespace.before):
            old, new = namespace.before[name], attributes(namespace.owner).get(name, ABSENT)
            if issubclass(type(old), CODE):
                has_changed = _function(old) is not _function(new)
            else:
                is_constant = type(old) in (*SCALARS, bool) and not name.startswith("_")
                has_changed = is_constant and (type(new) is not type(old) or new != old)
            if has_changed:
                yield namespace.label, name


def _function(method: object) -> object:
    """One who saves a class method and puts it back has bound it on the way."""
    return method.__func__ if isinstance(method, classmethod | staticmethod | MethodType) else method


def _process_settings() -> dict[str, object]:
    return {
        "`sys.path`": list(sys.path),
        "the list of import hooks": [*sys.meta_path, *sys.path_hooks],
        "the working folder": os.path.realpath("/proc/self/cwd"),
        "the list of supervisor's programs": _supervised_programs(),
    }


def _supervised_programs() -> list[list[str]]:
    """supervisor remembers a program whose files are gone, and stops A0 when that fails to start."""
    if not (program := shutil.which("supervisorctl")):
        return []
    status = subprocess.run([program, "status"], capture_output=True, text=True, check=False)
    return [line.split()[:2] for line in status.stdout.splitlines()]


def loaded_modules() -> dict[str, ModuleType]:
    """Without those of installed plugins, which A0 unloads whenever one of them changes."""
    return {name: module for name, module in sys.modules.copy().items() if name.split(".")[0] != "usr"}


def owners(name: str, module: ModuleType) -> Iterator[tuple[str, object]]:
    """The module and its classes, each with its full name."""
    if name.startswith(__package__ or ""):
        return
    yield name, module
    for attribute, value in attributes(module).items():
        if issubclass(type(value), type) and attributes(value).get("__module__") == name:
            yield f"{name}.{attribute}", value


def attributes(owner: object) -> dict[str, Any]:
    """Runs none of the owner's code, since looking at a lazy module would load it."""
    try:
        reader = type if issubclass(type(owner), type) else object
        found: Mapping[str, Any] = reader.__getattribute__(owner, "__dict__")
    except AttributeError:
        return {}
    return dict(found)


def _object_attributes(value: object) -> dict[str, Any]:
    return attributes(value) if type(value).__dictoffset__ and not issubclass(type(value), CODE) else {}


def _differs(old: object, new: object) -> bool:
    return old is not new and not (type(old) is type(new) and type(old) in SCALARS and old == new)


def items(container: Iterable[object]) -> list[object]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _content(container: Iterable[object]) -> list[object]:
    """Holds no object, which would keep whatever A0 caches in it alive."""
    return [item if type(item) in SCALARS else id(item) for item in items(container)]
