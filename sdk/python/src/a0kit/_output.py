"""What a program in the container gave, and the failures that a test has not looked at."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ._places import FailedAt, Place, caller

SHOWN_CHARS = 2000


@dataclass(frozen=True, repr=False)
class Output:
    exit_code: int | None
    """None if it was killed at its time limit."""
    stdout: str
    stderr: str

    def __getattribute__(self, name: str) -> Any:
        if name in ("exit_code", "stdout", "stderr"):
            _note_read(self, name)
        return super().__getattribute__(name)

    def __repr__(self) -> str:
        # To print it is not to check it.
        return f"Output({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


@dataclass
class Unread:
    """A program that failed."""

    output: Output
    argv: Sequence[str]
    place: Place | None
    is_polled: bool = False


UNREAD: list[Unread] = []


def expect_read(output: Output, argv: Sequence[str]) -> None:
    """From now on, the test answers for a failure of this program."""
    # A loop that waits for some output fails until the last try.
    UNREAD[:] = [it for it in UNREAD if not (it.is_polled and it.argv == argv)]
    if vars(output)["exit_code"] != 0:
        UNREAD.append(Unread(output, argv, caller()))


def _note_read(output: Output, field: str) -> None:
    for index, unread in enumerate(UNREAD):
        if unread.output is output:
            exit_code, _, stderr = vars(output).values()
            # `grep` and `pgrep` answer "nothing" by failing without a complaint.
            says_why = field == ("stderr" if stderr else "stdout") and exit_code is not None
            if field == "exit_code" or says_why:
                del UNREAD[index]
            else:
                unread.is_polled = True
            return


def demand_all_read() -> None:
    if not UNREAD:
        return
    unread = UNREAD[0]
    exit_code, stdout, stderr = vars(unread.output).values()
    ending = "ran out of time" if exit_code is None else f"exited with {exit_code}"
    said = (stderr or stdout).strip()[-SHOWN_CHARS:]
    raise FailedAt(
        f"`{shlex.join(unread.argv)[:SHOWN_CHARS]}` {ending}, and nothing read its `exit_code`"
        + (f":\n{said}" if said else ""),
        unread.place,
        "fix the plugin; if the program may fail, check its `exit_code` or pass `may_fail=True`",
    )
