"""Chats with A0's agent, in which the test plays the model."""

import json
from collections.abc import Mapping

from wit_world.imports import agent
from wit_world.imports.agent import LogItem

from ._calls import Refused, call


class Chat:
    """Each `say` and `call` plays a whole turn, and raises `Refused` if that fails."""

    def __init__(self, seconds: float | None = None) -> None:
        self._limit = None if seconds is None else round(seconds * 1000)
        self._id: str | None = None
        self._has_failed = False

    def new_chat(self, *, seconds: float | None = None) -> "Chat":
        """Another chat, with an empty history. `seconds` is how long A0 may be busy, in place of a minute."""
        return Chat(seconds)

    def say(self, text: str, *, answer: str | None = None) -> str:
        """Sends the user's message, and lets the model answer. Returns the reply as the user gets it."""
        chat = self._open()
        state = call(agent.say, chat, text, self._limit)
        if answer is not None:
            state = self._respond(chat, state, agent.Reply_Answer(answer))
        return self._finish(chat, state)

    def call(self, tool: str, arguments: Mapping[str, object] | None = None, /, **more: object) -> str:
        """Lets the model call a tool, and returns the tool's result."""
        request = agent.ToolCall(tool, json.dumps({**(arguments or {}), **more}))
        chat = self._open()
        state = call(agent.say, chat, f"Use the tool {tool}.", self._limit)
        before = self._read()
        self._finish(chat, self._respond(chat, state, agent.Reply_Call(request)))
        after = self._read()
        for result in after.tool_results[len(before.tool_results) :]:
            if not result.found:
                raise Refused(f"A0 cannot find or import the tool `{tool}`")
            return result.text
        warnings = [item.content for item in after.log[len(before.log) :] if item.kind == "warning"]
        raise Refused(f"the tool `{tool}` gave no result" + (f", and A0 warns: {warnings[0]}" if warnings else ""))

    def prompt(self) -> str:
        """All the text that the model got when it was last asked."""
        for request in reversed(self._read().requests):
            if request.scripted:
                return "\n\n".join(message.content for message in request.messages)
        raise Refused("A0 has not asked the model in this chat")

    def log(self) -> list[LogItem]:
        """What the web UI shows in the chat. Each item has a `kind`, a `heading` and a `content`."""
        return self._read().log

    def _open(self) -> str:
        if self._id is None or self._has_failed:
            self._id, self._has_failed = call(agent.new_chat), False
        return self._id

    def _read(self) -> agent.Conversation:
        if self._id is None:
            raise Refused("nothing has been said in this chat")
        return call(agent.read, self._id)

    def _respond(self, chat: str, state: agent.State, reply: agent.Reply) -> agent.State:
        return call(agent.respond, chat, reply, self._limit) if isinstance(state, agent.State_Asking) else state

    def _finish(self, chat: str, state: agent.State) -> str:
        if isinstance(state, agent.State_Asking):
            state = call(agent.finish, chat, self._limit)
        match state:
            case agent.State_Answered(text):
                return text
            case agent.State_Failed(error):
                problem = f"the turn failed: {error}"
            case agent.State_Busy(activity):
                problem = f"the turn did not end in time; A0 is busy with: {activity}"
            case _:
                problem = "the turn does not end, however often the model answers"
        self._has_failed = True
        call(agent.stop, chat)
        raise Refused(problem)
