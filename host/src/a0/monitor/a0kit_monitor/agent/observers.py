"""What the scripted model learns at A0's extension points. None of these changes what A0 does."""

import sys
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from ..frames import has_plugin_code
from . import model, server
from .chat import Chat, changed, scripted
from .messages import text_of

# The agents whose next call of the chat model is their main loop's.
_about_to_ask: WeakSet[object] = WeakSet()


def _booting(_agent: Any, **_others: Any) -> None:
    server.start()


def _message_taken(_agent: Any, data: dict[str, Any], **_others: Any) -> None:
    context, *rest = data["args"]
    if chat := scripted.get(context.id):
        chat.begin(context, getattr(rest[0] if rest else data["kwargs"].get("msg"), "message", ""))


def _prompt_built(agent: Any, **_others: Any) -> None:
    _about_to_ask.add(agent)


def _asking_chat_model(agent: Any, call_data: dict[str, Any], **_others: Any) -> None:
    is_main_loop = agent in _about_to_ask
    _about_to_ask.discard(agent)
    sent = call_data.get("messages")
    texts = {text_of(getattr(message, "content", message)) for message in (sent if isinstance(sent, list) else [])}
    model.announce(agent, "chat", texts, is_main_loop=is_main_loop)


def _asking_utility_model(agent: Any, call_data: dict[str, Any], **_others: Any) -> None:
    texts = {text_of(call_data.get("system")), text_of(call_data.get("message"))}
    model.announce(agent, "utility", texts, is_plugins=has_plugin_code(sys._getframe()))


def _tool_returned(agent: Any, response: Any = None, tool_name: str = "", **_others: Any) -> None:
    if (chat := _chat_of(agent)) and tool_name != "response" and hasattr(response, "message"):
        tool = type(agent.loop_data.current_tool)
        with changed:
            found = (tool.__module__, tool.__name__) != ("tools.unknown", "Unknown")
            chat.record.tool_returned(text_of(tool_name), response.message, found=found)


def _tool_result_added(agent: Any, data: dict[str, Any], **_others: Any) -> None:
    if chat := _chat_of(agent):
        with changed:
            chat.record.tool_result_added(text_of(data.get("tool_name")), data.get("tool_result"))


def _chat_of(agent: Any) -> Chat | None:
    """None for a subordinate agent."""
    return scripted.get(agent.context.id) if agent and agent is agent.context.agent0 else None


BY_POINT: dict[str, Callable[..., None]] = {
    "startup_migration": _booting,
    "_functions/agent/AgentContext/communicate/end": _message_taken,
    "before_main_llm_call": _prompt_built,
    "chat_model_call_before": _asking_chat_model,
    "util_model_call_before": _asking_utility_model,
    "tool_execute_after": _tool_returned,
    "hist_add_tool_result": _tool_result_added,
}
