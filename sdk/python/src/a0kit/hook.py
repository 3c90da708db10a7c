"""Write hooks: functions that judge a running Agent Zero, and fail by `assert`."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeVar

from ._a0 import A0, Response
from ._agent import Chat
from ._calls import Refused
from ._judge import judge
from ._output import Output
from ._rules import Level, declare

__all__ = ["A0", "Chat", "Output", "Refused", "Response", "Stage", "hook", "live_rule"]

Stage = Literal[
    "install",
    "execute",
    "verify-installed",
    "uninstall",
    "verify-uninstalled",
    "git-install",
    "update",
    "partial-config",
    "recreate",
]
Hook = TypeVar("Hook", bound=Callable[[A0], None])


def hook(function: Hook) -> Hook:
    """Makes a function one of the plugin's own hooks. They run in the order of the file."""
    declare(f"hook/{function.__name__.replace('_', '-')}", "", "error", function, lambda: judge(function, A0()))
    return function


def live_rule(id: str, stage: Stage, *, level: Level | Mapping[str, Level] = "error") -> Callable[[Hook], Hook]:
    """Makes a function the rule `family/name` of a bundle. Its docstring is its manual."""

    def decorate(function: Hook) -> Hook:
        declare(id, stage, level, function, lambda: judge(function, A0()))
        return function

    return decorate
