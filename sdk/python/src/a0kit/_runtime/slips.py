"""Rewrites statements that look like a check and would do nothing."""

import ast
import inspect

from .._judge import RUN_IT, is_unstarted
from .._places import FailedAt, caller

GLOBAL = "__a0kit_slips__"
"""The name under which a script's modules know this one."""


def dropped(value: object, source: str, is_call: bool) -> None:
    """Gets the value of a statement that keeps none."""
    if is_unstarted(value):
        raise FailedAt(f"the code of `{source}` never runs", caller(), RUN_IT)
    if not is_call and inspect.isroutine(value):
        raise FailedAt(f"`{source}` is never called", caller(), "put `()` after it")


class Rewriter(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        rewritten: ast.stmt
        match node.value:
            case ast.Compare():
                rewritten = ast.Assert(node.value)
            case ast.Call() | ast.Name() | ast.Attribute() | ast.GeneratorExp() | ast.ListComp():
                source, is_call = ast.unparse(node.value), isinstance(node.value, ast.Call)
                function = ast.Attribute(ast.Name(GLOBAL, ast.Load()), "dropped", ast.Load())
                rewritten = ast.Expr(ast.Call(function, [node.value, ast.Constant(source), ast.Constant(is_call)], []))
            case _:
                return node
        return ast.fix_missing_locations(ast.copy_location(rewritten, node))
