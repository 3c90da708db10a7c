"""Turns the errors of calls that reach for A0 into exceptions."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from componentize_py_types import Err
from wit_world.imports import browser, errors

from ._errors import Skip, Trouble

P = ParamSpec("P")
T = TypeVar("T")


class Refused(AssertionError):
    """A0 or the page said no. Left alone, that fails the hook or the step."""


def call(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    try:
        return function(*args, **kwargs)
    except Err as error:
        match error.value:
            case errors.CallError_NotGranted(name) | browser.BrowserError_NotGranted(name):
                raise Trouble(f"`{name}` is not granted to this component") from None
            case errors.CallError_Unavailable(why) | browser.BrowserError_Unavailable(why):
                raise Skip(why) from None
            case errors.CallError_Refused(why) | browser.BrowserError_Invalid(why):
                raise Refused(why) from None
            case browser.BrowserError_Threw(what):
                raise Refused(f"the page threw {what}") from None
            case browser.BrowserError_Unmet(mismatch):
                raise Refused(f"expected {mismatch.expected}, found {mismatch.found}") from None
            case other:
                raise Trouble(other.value) from None
