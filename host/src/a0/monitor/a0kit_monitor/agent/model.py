"""Decides what the model answers.

A request does not say whose it is. So A0's extension points announce each call before it is sent, and a request
belongs to the announced call with which it shares the most messages.
"""

import math
import re
import zlib
from collections import deque
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary, ref

from . import messages
from .chat import Chat, changed, scripted
from .messages import Request
from .turn import ENDLESS, future_of

# How many final answers a loop may go on after.
MAX_ANSWERS = 25
# That of A0's default model, which some plugins take for granted.
DIMENSIONS = 384


class Endless(Exception):
    """A loop has asked too often."""


@dataclass(eq=False)
class Call:
    model: str
    texts: set[str]
    # A call that is never sent must not keep a removed plugin's objects alive.
    agent: ref[Any]
    is_main_loop: bool
    is_plugins: bool


_announced: deque[Call] = deque(maxlen=32)
_answers: WeakKeyDictionary[object, int] = WeakKeyDictionary()
# The id of the chat that asked last.
_latest = ""


def announce(agent: Any, model: str, texts: set[str], *, is_main_loop: bool = False, is_plugins: bool = False) -> None:
    global _latest
    with changed:
        _announced.append(Call(model, texts, ref(agent), is_main_loop, is_plugins))
        _latest = agent.context.id


def complete(request: Request) -> str:
    with changed:
        call = _take_call(request)
        agent: Any = call.agent() if call else None
        chat = scripted.get(agent.context.id if agent else _latest)
        is_main_loop = bool(call and call.is_main_loop and agent)
        request.scripted = bool(chat and is_main_loop and agent is agent.context.agent0)
        if chat:
            chat.record.add_request(request)
    if chat and request.scripted and (reply := chat.ask(agent.context)) is not None:
        return reply
    if request.model == "utility":
        # With no text, A0 neither renames the chat nor saves a memory. A plugin may parse its answer.
        return "" if call and not call.is_plugins else "{}"
    if is_main_loop:
        _count_answer(agent, chat)
    return messages.answer()


def embed(request: Request) -> list[list[float]]:
    with changed:
        if chat := scripted.get(_latest):
            chat.record.add_request(request)
    return [_vector(message["content"]) for message in request.messages]


def _take_call(request: Request) -> Call | None:
    texts = {message["content"] for message in request.messages}
    candidates = (call for call in reversed(_announced) if call.model == request.model and call.texts & texts)
    if call := max(candidates, key=lambda call: len(call.texts & texts), default=None):
        _announced.remove(call)
    return call


def _count_answer(agent: Any, chat: Chat | None) -> None:
    turn = future_of(agent.context)
    is_turn = turn is not None and not turn.done()
    loop = turn if is_turn and agent is agent.context.agent0 else agent.loop_data
    _answers[loop] = _answers.get(loop, 0) + 1
    if _answers[loop] <= MAX_ANSWERS:
        return
    if is_turn:
        if chat:
            chat.end(ENDLESS)
        agent.context.task.kill()
    raise Endless


def _vector(text: str) -> list[float]:
    """Texts that share words get vectors that are close, which is enough to find a memory again."""
    counts = [0] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()) or [""]:
        counts[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    length = math.hypot(*counts)
    return [count / length for count in counts]
