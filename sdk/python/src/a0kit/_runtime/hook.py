"""The exports of the interpreter for hooks and steps."""

import inspect
from collections.abc import Callable

from componentize_py_types import Err
from wit_world import exports
from wit_world.exports import steps

from .. import hook as hook
from .._errors import Skip, Trouble
from .._judge import judge
from ..steps import DEFINED, a0
from . import script
from .policy import Rules as Rules

NUMBERS: dict[object, Callable[[str], object]] = {int: int, "int": int, float: float, "float": float}


class Steps(exports.Steps):
    def definitions(self) -> list[steps.Definition]:
        script.load()
        summaries = ((inspect.getdoc(function) or "").partition("\n")[0] for _, function in DEFINED)
        return [steps.Definition(pattern, summary) for (pattern, _), summary in zip(DEFINED, summaries, strict=True)]

    def run(self, index: int, step: steps.Step) -> None:
        script.load()
        _, function = DEFINED[index]
        try:
            judge(function, a0.page, *_arguments(function, step), is_last=not a0.repo.options.get("more_steps"))
        except Skip as why:
            raise Err(steps.Failure_Skipped(str(why))) from None
        except Trouble as why:
            raise Err(steps.Failure_Other(str(why))) from None
        except BaseException as error:  # noqa: BLE001 - `sys.exit` must be shown too
            failure = script.Failure.of(error)
            asserted = f"{failure.summary} ({failure.path}:{failure.line})" if failure.path else failure.summary
            raise Err(
                steps.Failure_Failed(asserted if isinstance(error, AssertionError) else failure.traceback)
            ) from None


def _arguments(function: Callable[..., None], step: steps.Step) -> list[object]:
    parameters = list(inspect.signature(function).parameters.values())[1:]
    kinds = {index: NUMBERS.get(parameter.annotation, str) for index, parameter in enumerate(parameters)}
    arguments = [kinds.get(index, str)(text) for index, text in enumerate(step.arguments)]
    return arguments + [extra for extra in (step.table or None, step.doc_string) if extra is not None]
