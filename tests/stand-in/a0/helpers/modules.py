"""Loading a plugin's Python files, which are run by path and not imported by name."""

import importlib.util
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def import_module(path: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(Path(path).stem, path)
    if not spec or not spec.loader:
        raise ImportError(f"{path} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_classes_from_file(file: str, base_class: type, one_per_file: bool = True) -> list[Any]:
    """Like A0, prefers the class whose name sorts last."""
    members = reversed(inspect.getmembers(import_module(file), inspect.isclass))
    classes = [member for _, member in members if member is not base_class and issubclass(member, base_class)]
    return classes[:1] if one_per_file else classes


def purge_namespace(namespace: str) -> None:
    for name in [name for name in sys.modules if f"{name}.".startswith(f"{namespace}.")]:
        del sys.modules[name]
    importlib.invalidate_caches()
