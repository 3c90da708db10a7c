"""Rewrites `assert`, so that a failure says what was expected and what was found."""

import ast
import inspect
import operator
import reprlib
from collections.abc import Callable
from typing import Any

from .._judge import is_unstarted

GLOBAL = "__a0kit_asserts__"
"""The name under which a script's modules know this one."""

COMPARISONS: dict[str, tuple[Callable[[Any, Any], Any], str]] = {
    "Eq": (operator.eq, "expected {right}, found {left}"),
    "Is": (operator.is_, "expected {right}, found {left}"),
    "NotEq": (operator.ne, "expected anything but {right}, found {left}"),
    "IsNot": (operator.is_not, "expected anything but {right}, found {left}"),
    "Lt": (operator.lt, "expected less than {right}, found {left}"),
    "LtE": (operator.le, "expected at most {right}, found {left}"),
    "Gt": (operator.gt, "expected more than {right}, found {left}"),
    "GtE": (operator.ge, "expected at least {right}, found {left}"),
    "In": (lambda left, right: left in right, "expected something with {left}, found {right}"),
    "NotIn": (lambda left, right: left not in right, "expected something without {left}, found {right}"),
}

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 300
_brief.maxlist = _brief.maxtuple = _brief.maxdict = _brief.maxset = 20

_mismatch = ""


def compare(left: Any, comparison: str, right: Any) -> bool:
    global _mismatch
    holds, template = COMPARISONS[comparison]
    if holds(left, right):
        return True
    _mismatch = template.format(left=_brief.repr(left), right=_brief.repr(right))
    return False


def is_true(value: Any) -> bool:
    global _mismatch
    # An object is always true, so the SDK's own say what they stand for.
    is_ours = str(getattr(value, "__module__", "")).startswith("a0kit.")
    if is_unstarted(value) or (is_ours and inspect.ismethod(value)):
        _mismatch = f"expected something that can be false, found a {type(value).__name__}"
    elif value._holds() if is_ours and hasattr(value, "_holds") else value:
        return True
    else:
        _mismatch = f"expected something true, found {_brief.repr(value)}"
    return False


def explain(subject: Any) -> str:
    return f"{subject}: {_mismatch}"


class Rewriter(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        # Python takes `assert (test, message)` for a tuple, which is always true.
        if isinstance(node.test, ast.Tuple) and len(node.test.elts) == 2 and not node.msg:
            node.test, node.msg = node.test.elts
        subject = node.msg or ast.Constant(f"`{ast.unparse(node.test)}`")
        match node.test:
            case ast.Compare(left, [comparison], [right]):
                test = _call("compare", left, ast.Constant(type(comparison).__name__), right)
            case other:
                test = _call("is_true", other)
        rewritten = ast.Assert(ast.copy_location(test, node.test), _call("explain", subject))
        return ast.fix_missing_locations(ast.copy_location(rewritten, node))


def _call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(GLOBAL, ast.Load()), function, ast.Load()), list(arguments), [])
