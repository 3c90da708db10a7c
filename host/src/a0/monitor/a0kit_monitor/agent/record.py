"""What has happened in a scripted chat."""

from collections import deque
from dataclasses import asdict, dataclass, field
from typing import Any

from agent import AgentContext

from .messages import Request, text_of

# These keep an answer small enough for the host, whatever a plugin says.
MAX_REQUEST_TEXT = 4 << 20
MAX_ITEM_TEXT = 64 << 10
MAX_ENTRIES = 200


@dataclass
class ToolResult:
    name: str
    text: str
    found: bool = True


@dataclass
class Entry:
    # `user`, `model`, `tool` or `a0`.
    speaker: str
    text: str
    tool: str | None = None


@dataclass
class Record:
    chat: str
    requests: deque[Request] = field(default_factory=deque)
    tool_results: list[ToolResult] = field(default_factory=list)
    # For the report.
    transcript: deque[Entry] = field(default_factory=lambda: deque(maxlen=MAX_ENTRIES))
    _log_items_seen: int = 0
    # The result of the tool that has just run, until A0 has put it into the history.
    _returned: tuple[ToolResult, Entry] | None = None

    def add_request(self, request: Request) -> None:
        self.requests.append(request)
        while len(self.requests) > 1 and sum(each.size() for each in self.requests) > MAX_REQUEST_TEXT:
            self.requests.popleft()

    def add_entry(self, speaker: str, text: object, tool: str | None = None) -> Entry:
        self.add_warnings()
        self._returned = None
        self.transcript.append(entry := Entry(speaker, text_of(text)[:MAX_ITEM_TEXT], tool))
        return entry

    def add_warnings(self) -> None:
        """Those that A0 has logged since the last entry."""
        items = self._log()
        warnings = (item for item in items[self._log_items_seen :] if item["kind"] == "warning")
        self.transcript.extend(Entry("a0", f"{item['heading']}\n{item['content']}".strip()) for item in warnings)
        self._log_items_seen = len(items)

    def tool_returned(self, name: str, text: object, *, found: bool) -> None:
        self.tool_results.append(result := ToolResult(name, text_of(text), found))
        self._returned = result, self.add_entry("tool", text if found else "A0 cannot find or import it.", name)

    def tool_result_added(self, name: str, text: object) -> None:
        """A tool or an extension may put something else into the history than the tool returned."""
        if not self._returned:
            self.tool_returned(name, text, found=True)
        elif self._returned[0].found:
            result, entry = self._returned
            result.text, entry.text = text_of(text), text_of(text)[:MAX_ITEM_TEXT]
        self._returned = None

    def conversation(self) -> dict[str, Any]:
        requests, results = [asdict(each) for each in self.requests], [asdict(each) for each in self.tool_results]
        return {"requests": requests, "tool_results": results, "log": self._log()}

    def _log(self) -> list[dict[str, str]]:
        context = AgentContext.get(self.chat)
        return [
            {"kind": text_of(item.type), "heading": text_of(item.heading), "content": text_of(item.content)}
            for item in (list(context.log.logs) if context else [])
        ]
