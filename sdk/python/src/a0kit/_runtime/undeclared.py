"""Finds the test functions that lack `@hook`, and that no other code runs."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .._repo import REPO

GLOBAL = "__a0kit_started__"
"""The name under which a script's modules know `STARTED`."""

Function = ast.FunctionDef | ast.AsyncFunctionDef

DECLARING = re.compile(r"(\w+\.)*(hook|live_rule|rule|step|given|when|then|contextmanager)\b")
PARTS_OF_A0 = {"container", "http", "page", "plugin"}


@dataclass(frozen=True)
class Test:
    name: str
    path: str
    line: int


TESTS: list[Test] = []
STARTED: set[int] = set()
"""Positions in `TESTS`. Code may reach a function without its name, as through `globals()`."""
NAMED: dict[str, set[str]] = {}
"""The names that each imported file uses."""


def watch(tree: ast.Module, path: str, holds_hooks: bool) -> None:
    """Notes the functions that look like tests, and makes each say when it starts."""
    NAMED[path] = set(_names(tree))
    for node in ast.walk(tree):
        if isinstance(node, Function) and _is_test(node, holds_hooks):
            note = ast.parse(f"{GLOBAL}.add({len(TESTS)})").body[0]
            for part in ast.walk(note):
                ast.copy_location(part, node.body[0])
            node.body.insert(ast.get_docstring(node) is not None, note)
            TESTS.append(Test(node.name, path, node.lineno))


def unnamed(files: Mapping[str, str]) -> dict[int, Test]:
    """The tests that no code refers to. Another stage's hook may be the one that does."""
    others = (set(re.findall(r"\w+", text)) for path, text in files.items() if path not in NAMED)
    here, elsewhere = set().union(*NAMED.values()), set().union(*others)
    return {
        index: test
        for index, test in enumerate(TESTS)
        if test.name not in here and not (test.name in elsewhere and _is_importable(test.path))
    }


def report(tests: Mapping[int, Test]) -> None:
    for test in (test for index, test in tests.items() if index not in STARTED):
        help = "put `@hook` above it, call it from a hook, or delete it"
        REPO.report(f"`{test.name}` never runs", path=test.path, line=test.line, help=help)


def _is_importable(path: str) -> bool:
    return path.rpartition("/")[2].removesuffix(".py").isidentifier()


def _names(node: ast.AST, inside: frozenset[str] = frozenset()) -> Iterator[str]:
    """An import is no use of a function, nor is a call from itself or from under `__main__`."""
    match node:
        case ast.If(test=ast.Compare(ast.Name("__name__"), [ast.Eq()])):
            return
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name, asname=str()) if name not in inside:
            yield name
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            inside |= {name}
    for child in ast.iter_child_nodes(node):
        yield from _names(child, inside)


def _is_test(function: Function, holds_hooks: bool) -> bool:
    """A helper hands back a value, or takes more than a hook is given."""
    if function.name.startswith("_") or any(DECLARING.match(ast.unparse(it)) for it in function.decorator_list):
        return False
    body = list(_own_nodes(function))
    parameters = function.args.posonlyargs + function.args.args
    asserts = any(isinstance(it, ast.Assert) for it in body)
    gives_data = any(isinstance(it, ast.Return) and not _is_verdict(it.value) for it in body)
    if function.name.lower().startswith("test"):
        return asserts or not gives_data or any(it.arg == "a0" for it in parameters)
    if gives_data:
        return False
    match parameters[: len(parameters) - len(function.args.defaults)]:
        case [] if holds_hooks:
            return asserts
        case [only] if holds_hooks:
            used = {it.attr for it in body if isinstance(it, ast.Attribute) and ast.unparse(it.value) == only.arg}
            return only.arg == "a0" or bool(used & PARTS_OF_A0)
    return False


def _is_verdict(value: ast.expr | None) -> bool:
    match value:
        case None | ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Constant(None | True | False):
            return True
        case ast.BoolOp(values=values):
            return any(map(_is_verdict, values))
    return False


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, Function):
            yield child
            yield from _own_nodes(child)
