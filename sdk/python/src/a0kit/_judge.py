"""Calls a hook or a step, and fails the slips that would let it pass whatever happens."""

import inspect
import warnings
from collections.abc import Callable

from ._output import UNREAD, demand_all_read
from ._places import OWN_FILES, FailedAt, definition

RUN_IT = "make it a plain `def`, or loop over it"


def judge(function: Callable[..., object], *arguments: object, is_last: bool = True) -> None:
    """Unless `is_last`, a later step of the scenario may still read what this one has run."""
    name = getattr(function, "__name__", "the function")
    try:
        with warnings.catch_warnings(record=True) as warned:
            warnings.filterwarnings("always", "coroutine .* was never awaited")
            result = function(*arguments)
        if result is False:
            raise FailedAt(f"`{name}` returned False", definition(function), "use `assert`, which shows the values")
        if is_unstarted(result):
            raise FailedAt(f"`{name}` returned code that never runs", definition(function), RUN_IT)
        for warning in warned:
            if str(warning.message).endswith("was never awaited"):
                place = (warning.filename, warning.lineno) if warning.filename in OWN_FILES else definition(function)
                raise FailedAt(f"{warning.message}, so it never ran", place, "make it a plain `def`")
        if is_last:
            demand_all_read()
    except BaseException:
        UNREAD.clear()
        raise


def is_unstarted(value: object) -> bool:
    """Whether it is code that waits to be awaited or looped over, or a list of such."""
    if inspect.isgenerator(value):
        return inspect.getgeneratorstate(value) == inspect.GEN_CREATED
    if type(value) is list and value:
        return is_unstarted(value[0])
    return inspect.iscoroutine(value) or inspect.isasyncgen(value) or isinstance(value, map | filter)
