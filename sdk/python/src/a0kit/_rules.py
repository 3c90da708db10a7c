"""The rules that a script has declared."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from wit_world.exports import rules

from ._repo import REPO, Repo

Level = Literal["off", "warn", "error"]
Check = TypeVar("Check", bound=Callable[[Repo], None])


@dataclass(frozen=True)
class Declared:
    manual: rules.Rule
    check: Callable[[], None]


DECLARED: dict[str, Declared] = {}
RUNNING: list[str] = []
"""The rules that have started. a0kit has listed them all by then."""


def rule(
    id: str,
    *,
    level: Level | Mapping[str, Level] = "error",
    bad: Mapping[str, str] | None = None,
    good: Mapping[str, str] | None = None,
    enforces: Sequence[str] = (),
    mandatory: bool = False,
    report_only: bool = False,
) -> Callable[[Check], Check]:
    """Makes a function the static rule `family/name`.

    The first line of its docstring says when it fires, and the rest explains it. `level` may name
    one for each profile. `bad` and `good` are files on which it fires and does not.
    """

    def decorate(check: Check) -> Check:
        manual = declare(id, "check", level, check, lambda: check(REPO))
        manual.bad_example = list((bad or {}).items())
        manual.good_example = list((good or {}).items())
        manual.enforces = list(enforces)
        flags = {"mandatory": mandatory, "report-only": report_only}
        manual.attributes = [(name, "true") for name, is_set in flags.items() if is_set]
        return check

    return decorate


def declare(
    id: str, stage: str, level: Level | Mapping[str, Level], function: Callable[..., Any], check: Callable[[], None]
) -> rules.Rule:
    if RUNNING:
        raise TypeError(f"`{function.__name__}` is declared inside a test, so it never runs; move it to the top level")
    if id in DECLARED:
        raise ValueError(f"two rules have the id `{id}`")
    demand_plain(function)
    summary, _, explanation = (inspect.getdoc(function) or "").partition("\n")
    by_profile = {"plugin": level, "strict": "error"} if isinstance(level, str) else level
    levels = [(profile, rules.Level[name.upper()]) for profile, name in by_profile.items()]
    DECLARED[id] = Declared(rules.Rule(id, summary, explanation.strip(), [], [], levels, [], stage, []), check)
    return DECLARED[id].manual


def demand_plain(function: Callable[..., Any]) -> None:
    """Calling a coroutine or a generator runs none of its body, so it would always pass."""
    deferring = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
    if any(defers(function) for defers in deferring):
        raise TypeError(f"`{function.__name__}` must be a plain `def`, without `async` or `yield`")
