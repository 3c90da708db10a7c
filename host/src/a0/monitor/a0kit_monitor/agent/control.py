"""What the host asks for. A function that takes `seconds` waits for at most that long, and gives the turn's state."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from agent import AgentContext
from helpers import persist_chat

from . import messages, observers, server
from .chat import Chat, changed, scripted
from .turn import ASKING, State

EXTENSIONS = Path("/a0/extensions/python")

Json = dict[str, Any]


def set_up() -> dict[str, object]:
    """Starts the model, now and at each later boot, and gives the settings that point A0 at it."""
    source = Path(__file__).with_name("extension.py").read_text()
    for point in observers.BY_POINT:
        # A0 runs extensions in the order of their names. The model is there before a plugin starts, and it sees what
        # plugins have made of a call.
        path = EXTENSIONS / point / ("0_a0kit.py" if point == "startup_migration" else "zz_a0kit.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
    server.start()
    return server.settings()


def script(chat: str, *, is_adopted: bool) -> None:
    scripted.setdefault(chat, Chat(chat)).is_adopted = is_adopted


def set_profile(chat: str, profile: str) -> bool:
    """False if A0 has no such chat."""
    if context := AgentContext.get(chat):
        context.agent0.config.profile = profile
    return bool(context)


def wait(chat: str, seconds: float) -> Json:
    return asdict(scripted[chat].wait(seconds, for_message=scripted[chat].is_adopted))


def respond(chat: str, reply: Json, seconds: float) -> Json:
    """`replied` has the state after the reply, and `not_asked` that which stood in its way."""
    state = wait(chat, seconds)
    if state != asdict(ASKING):
        return {"not_asked": state}
    with changed:
        record = scripted[chat].record
        if call := reply.get("call"):
            text = messages.tool_call(call["name"], call["arguments"])
            record.add_entry("model", messages.as_json(call["arguments"]), call["name"])
        elif "answer" in reply:
            text = messages.answer(reply["answer"])
            record.add_entry("model", reply["answer"])
        else:
            text = reply["raw"]
            record.add_entry("model", text)
        scripted[chat].respond(text)
    return {"replied": wait(chat, seconds)}


def finish(chat: str, seconds: float) -> Json | None:
    state = scripted[chat].finish(seconds)
    return asdict(state) if state else None


def finish_earlier(chat: str, seconds: float) -> Json | None:
    """Makes way for the next message. It gives a state only for trouble that is new to the caller."""
    state = None if scripted[chat].is_ending_known else finish(chat, seconds)
    return state if state and state["kind"] != "answered" else None


def refuse_message(chat: str, text: str, state: Json) -> None:
    """A0 did not take the message, so no turn has started."""
    with changed:
        scripted[chat].record.add_entry("user", text)
        scripted[chat].end(State(**state))
        scripted[chat].is_ending_known = True


def stop(chat: str) -> None:
    scripted[chat].stop()


def read(chat: str) -> Json:
    with changed:
        return scripted[chat].record.conversation()


def close(chat: str) -> list[Json]:
    """Ends the script, and gives the transcript. A restart has left none."""
    if not (closed := scripted.get(chat)):
        return []
    closed.stop()
    with changed:
        del scripted[chat]
        closed.record.add_warnings()
        return [asdict(entry) for entry in closed.record.transcript]


def discard(chat: str) -> None:
    """Removes a chat that A0 cannot, since that runs a plugin's `agent_init` once more."""
    AgentContext._contexts.pop(chat, None)
    persist_chat.remove_chat(chat)
