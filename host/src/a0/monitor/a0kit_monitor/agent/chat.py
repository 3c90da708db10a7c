"""A chat whose main loop a0kit's caller answers."""

import threading
import time
from concurrent.futures import Future
from typing import Any

from agent import AgentContext

from .messages import FINAL_ANSWER, text_of
from .record import Record
from .turn import ASKING, ENDLESS, NO_ANSWER, State, Turn, future_of

# Nothing tells when A0's thread has died.
POLL_SECONDS = 0.25

# Guards all chats, and is notified whenever one changes.
changed = threading.Condition()


class Chat:
    def __init__(self, chat: str) -> None:
        self.id, self.record = chat, Record(chat)
        # Whether somebody else, such as a page, may send its messages.
        self.is_adopted = False
        self.turn: Turn | None = None
        self._ending: State | None = None
        # Whether the caller has seen the latest turn end.
        self.is_ending_known = False
        self._is_finishing = False
        # For the request that waits for the caller. None lets a0kit answer it.
        self._reply: Future[str | None] | None = None

    def begin(self, context: Any, text: object) -> None:
        """A0 has taken a message, which starts a turn unless one is running."""
        with changed:
            is_running = self._follow(context)
            self.record.add_entry("user", text)
            if not is_running:
                # An extension has dealt with the message in A0's place.
                self._ending = NO_ANSWER
            self.is_ending_known = False
            changed.notify_all()

    def ask(self, context: Any) -> str | None:
        """Waits for the caller's reply to the main loop. None if it leaves that to a0kit."""
        with changed:
            # The turn runs in another thread, which may get here before `begin`.
            self._follow(context)
            if self._is_finishing:
                self.record.add_entry("model", FINAL_ANSWER)
                return None
            self.respond(None)
            self._reply = reply = Future[str | None]()
            changed.notify_all()
        return reply.result()

    def wait(self, seconds: float, *, for_message: bool = False) -> State:
        deadline = time.monotonic() + seconds
        with changed:
            while not (state := self._state()) or (for_message and self.is_ending_known):
                if (left := deadline - time.monotonic()) <= 0:
                    return State("busy", self._activity())
                changed.wait(min(left, POLL_SECONDS))
            self.is_ending_known = state != ASKING
            return state

    def respond(self, reply: str | None) -> None:
        with changed:
            if self._reply:
                self._reply.set_result(reply)
            self._reply = None

    def finish(self, seconds: float) -> State | None:
        """None if no message has been sent in this chat."""
        with changed:
            if not self.turn and not self._ending:
                return None
            if self._state() == ASKING:
                self.record.add_entry("model", FINAL_ANSWER)
            self._is_finishing = True
            self.respond(None)
            return self.wait(seconds)

    def end(self, ending: State) -> None:
        with changed:
            self._ending, self._is_finishing = ending, True
            last = self.record.transcript[-1].text if self.record.transcript else None
            if ending == ENDLESS:
                self.record.add_entry("a0", "The turn did not end, so a0kit stopped it.")
            elif ending.text and ending.text != last:
                self.record.add_entry("a0", ending.text)
            changed.notify_all()

    def stop(self) -> None:
        with changed:
            state = self._state()
            if not self.turn or self.turn.future.done():
                return
            if not state:
                self.record.add_entry("a0", f"a0kit stopped the turn. A0 was busy with: {self._activity()}")
            self.end(self._ending or NO_ANSWER)
            self.is_ending_known = True
        self.turn.stop()
        self.respond(None)

    def _follow(self, context: Any) -> bool:
        """Takes up the chat's latest turn. False if that has ended, and was known."""
        future = future_of(context)
        if not future or (self.turn and future is self.turn.future):
            return bool(future and not future.done())
        # This puts the end of the turn before into the transcript.
        self._state()
        self.respond(None)
        self.turn, self._ending = Turn(context.task, future), None
        self._is_finishing = self.is_ending_known = False
        future.add_done_callback(_notify)
        return True

    def _state(self) -> State | None:
        """None while A0 is busy, or has had no message."""
        if not self._ending and self.turn and (ending := self.turn.ending()):
            self.end(ending)
        return self._ending or (ASKING if self._reply else None)

    def _activity(self) -> str:
        context = AgentContext.get(self.id)
        if self._ending or not self.turn or not context:
            return "waiting for a message"
        progress = text_of(context.log.progress)
        return progress.partition(" ")[2] if progress.startswith("icon://") else progress


def _notify(_future: object) -> None:
    with changed:
        changed.notify_all()


# By id.
scripted: dict[str, Chat] = {}
