"""Imports modules from memory, since a guest has no files."""

import ast
import importlib.abc
import importlib.util
import linecache
import re
import sys
import zlib
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from . import asserts, slips, undeclared

USELESS_IN_A_SANDBOX = {"_pyrepl", "ensurepip", "idlelib", "pydoc_data", "test", "tkinter", "turtledemo", "venv"}


class Sources(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """The modules under `root`, of compressed sources by path."""

    def __init__(self, root: str, sources: Mapping[str, bytes]) -> None:
        self.root = root
        self.sources = sources

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        stem = self.root + name.replace(".", "/")
        for origin, is_package in ((f"{stem}/__init__.py", True), (f"{stem}.py", False)):
            if origin in self.sources:
                return importlib.util.spec_from_loader(name, self, origin=origin, is_package=is_package)
        is_namespace = any(origin.startswith(f"{stem}/") for origin in self.sources)
        return ModuleSpec(name, None, is_package=True) if is_namespace else None

    def exec_module(self, module: ModuleType) -> None:
        origin = module.__file__ = str(module.__spec__ and module.__spec__.origin)
        source = zlib.decompress(self.sources[origin]).decode()
        linecache.cache[origin] = (len(source), None, source.splitlines(keepends=True), origin)
        exec(compile(self.prepare(source, module), origin, "exec", dont_inherit=True), vars(module))

    def prepare(self, source: str, module: ModuleType) -> str | ast.Module:
        return source


class ScriptSources(Sources):
    entries: Sequence[str] = ()

    def prepare(self, source: str, module: ModuleType) -> ast.Module:
        vars(module).update({asserts.GLOBAL: asserts, slips.GLOBAL: slips, undeclared.GLOBAL: undeclared.STARTED})
        path = str(module.__file__)
        tree = ast.parse(source, path)
        # A package that was copied into the folder keeps its own habits.
        if re.search(r"\ba0(kit)?\b", source):
            slips.Rewriter().visit(tree)
            undeclared.watch(tree, path, holds_hooks=path in self.entries or "@hook" in source)
        asserts.Rewriter().visit(tree)
        return tree


def remember_standard_library() -> None:
    """Runs while the component is built, when the library's files are still there."""
    # A frozen module, such as `os`, names a folder that is not there.
    home = Path(ast.__file__).parent
    paths = (path for path in home.rglob("*.py") if path.relative_to(home).parts[0] not in USELESS_IN_A_SANDBOX)
    sys.meta_path.append(Sources(f"{home}/", {str(path): zlib.compress(path.read_bytes()) for path in paths}))


def run(root: str, files: Mapping[str, str], entries: Sequence[str]) -> None:
    """Imports each of `entries`. `root` is empty, or a folder with its last `/`."""
    sources = ScriptSources(root, {path: zlib.compress(text.encode(), 0) for path, text in files.items()})
    sources.entries = entries
    sys.meta_path.append(sources)
    for path in entries:
        # An entry may well be called `install.py` or `select.py`, so it is not looked up by name.
        name = path.removeprefix(root).removesuffix(".py").replace("/", ".")
        if getattr(sys.modules.get(name), "__file__", None) != path:
            module = importlib.util.module_from_spec(ModuleSpec(name, sources, origin=path))
            sys.modules.setdefault(name, module)
            sources.exec_module(module)
