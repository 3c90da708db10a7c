"""What A0 and a model say to each other."""

import functools
import inspect
import itertools
import json
from dataclasses import dataclass
from typing import Any

from agent import Agent

MAX_TEXT = 1 << 20
FINAL_ANSWER = "Done."

_numbers = itertools.count(1)


@dataclass
class Request:
    # `chat`, `utility` or `embedding`.
    model: str
    # Each with its `role` and its `content`.
    messages: list[dict[str, str]]
    scripted: bool = False

    def size(self) -> int:
        return sum(len(message["content"]) for message in self.messages)


def text_of(content: object) -> str:
    """The text of a message, which may come in blocks, in a form that survives as JSON."""
    if isinstance(content, list):
        content = "\n".join(str(block.get("text", "") if isinstance(block, dict) else block) for block in content)
    return ("" if content is None else str(content))[:MAX_TEXT].encode(errors="replace").decode()


def tool_call(name: str, arguments: dict[str, Any]) -> str:
    """A0 does not act on the same text twice in a row, so each is numbered."""
    if not arguments and not _accepts_no_arguments():
        arguments = {"a0kit": ""}
    thoughts = [f"This is reply {next(_numbers)}."]
    call = {"thoughts": thoughts, "headline": "Scripted reply", "tool_name": name, "tool_args": arguments}
    return as_json(call)


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def answer(text: str = FINAL_ANSWER) -> str:
    return tool_call("response", {"text": text})


@functools.cache
def _accepts_no_arguments() -> bool:
    """Before 1.9, A0 does not. This asks its own check, without the extensions around that."""
    checking = inspect.unwrap(Agent.validate_tool_request)(None, {"tool_name": "any", "tool_args": {}})
    try:
        # The handler's event loop is running in this thread, and the check awaits nothing.
        checking.send(None)
    except ValueError:
        return False
    except StopIteration:
        pass
    return True
