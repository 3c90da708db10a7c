"""The log of exceptions and of returned values, which each reader reads at its own pace."""

import itertools
from typing import Any

from .stack import folder_of

# A plugin may raise in a loop for hours.
MAX_EVENTS = 5000

Event = dict[str, Any]

_log: dict[int, tuple[str, Event]] = {}
_numbers = itertools.count(1)
_read_up_to: dict[str, int] = {}


def add(kind: str, event: Event) -> int:
    """The event's `entry_point` is an absolute path. Returns its number."""
    number = next(_numbers)
    _log[number] = kind, event
    _log.pop(number - MAX_EVENTS, None)
    return number


def remove(number: int) -> None:
    _log.pop(number, None)


def clear() -> None:
    _log.clear()


def take(plugin: str, reader: str) -> dict[str, list[Event]]:
    folder, log, start = folder_of(plugin), _log.copy(), _read_up_to.get(reader, 0)
    _read_up_to[reader] = max(log, default=start)
    found: dict[str, dict[str, Event]] = {"exceptions": {}, "returns": {}}
    for number, (kind, event) in log.items():
        if number > start and event["entry_point"].startswith(folder):
            found[kind].setdefault(repr(event), {**event, "entry_point": event["entry_point"].removeprefix(folder)})
    return {kind: list(distinct.values()) for kind, distinct in found.items()}
