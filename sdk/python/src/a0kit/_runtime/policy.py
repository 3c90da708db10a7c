"""The exports of the interpreter for policies."""

import importlib

from componentize_py_types import Err
from wit_world import exports
from wit_world.exports import rules

from .._errors import BadOptions, Skip, Trouble
from .._repo import REPO
from .._rules import DECLARED, RUNNING
from . import importer, script

# What is imported now is in the memory image, and costs a script no time.
for name in ("base64", "collections", "datetime", "difflib", "fnmatch", "glob", "hashlib", "textwrap", "tomllib"):
    importlib.import_module(name)
importer.remember_standard_library()


class Rules(exports.Rules):
    def describe(self) -> list[rules.Rule]:
        script.load()
        return [declared.manual for declared in DECLARED.values()]

    def check(self, id: str) -> None:
        script.load()
        declared = DECLARED[id]
        RUNNING.append(id)
        try:
            declared.check()
        except Skip as why:
            raise Err(rules.Stop_Skipped(str(why))) from None
        except BadOptions as why:
            raise Err(rules.Stop_BadOptions(str(why))) from None
        except Trouble as why:
            raise Err(rules.Stop_Other(str(why))) from None
        except BaseException as error:  # noqa: BLE001 - `sys.exit` must be shown too
            _blame(declared.manual.stage, error)


def _blame(stage: str, error: BaseException) -> None:
    """A plugin answers for the exceptions of its own hooks, and for no other rule's."""
    failure = script.Failure.of(error)
    asserted = isinstance(error, AssertionError) and stage != "check"
    if not stage:
        help = failure.help if asserted else failure.traceback
        REPO.report(failure.summary, path=failure.path, line=failure.line, column=failure.column, help=help)
    elif asserted:
        REPO.report(failure.summary)
    else:
        raise Err(rules.Stop_Other(failure.traceback)) from None
