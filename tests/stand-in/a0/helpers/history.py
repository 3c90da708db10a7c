"""What has been said in a chat."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Message:
    ai: bool
    content: Any

    def output_text(self) -> str:
        return f"{'ai' if self.ai else 'user'}: {self.content}"


class History:
    def __init__(self) -> None:
        self._messages: list[Message] = []

    def add_message(self, ai: bool, content: Any) -> Message:
        self._messages.append(message := Message(ai, content))
        return message

    def output(self) -> list[dict[str, Any]]:
        return [{"ai": message.ai, "content": message.content} for message in self._messages]

    def output_text(self) -> str:
        return "\n".join(message.output_text() for message in self._messages)
