"""A chat's log, which the web UI shows."""

from dataclasses import dataclass
from typing import Any


@dataclass
class LogItem:
    no: int
    type: str
    heading: str
    content: str
    kvps: dict[str, Any]

    def update(self, heading: str | None = None, content: str | None = None, **kvps: Any) -> None:
        self.heading = self.heading if heading is None else heading
        self.content = self.content if content is None else content
        self.kvps |= kvps


class Log:
    def __init__(self) -> None:
        self.logs: list[LogItem] = []
        self.progress = ""

    def log(self, type: str, heading: str = "", content: str = "", kvps: Any = None, **more: Any) -> LogItem:
        self.logs.append(item := LogItem(len(self.logs), type, heading, content, {**(kvps or {}), **more}))
        self.progress = heading or self.progress
        return item
