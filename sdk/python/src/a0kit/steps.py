"""Write Gherkin steps. Each scenario gets a fresh interpreter, so steps may share globals."""

from collections.abc import Callable
from typing import TypeVar

from ._a0 import A0
from ._calls import Refused
from ._page import Locator, Page
from ._rules import demand_plain

__all__ = ["Locator", "Page", "Refused", "a0", "given", "step", "then", "when"]

Step = TypeVar("Step", bound=Callable[..., None])

DEFINED: list[tuple[str, Callable[..., None]]] = []

a0 = A0()
"""For a step that needs more than the page."""


def step(pattern: str) -> Callable[[Step], Step]:
    """Binds a function to a Cucumber expression, or to a regular one that starts with `^`.

    It is called with the page, each argument, and the step's table or doc string if it has one.
    An argument is a string unless its parameter is annotated `int` or `float`.
    """

    def decorate(function: Step) -> Step:
        demand_plain(function)
        DEFINED.append((pattern, function))
        return function

    return decorate


given = when = then = step
