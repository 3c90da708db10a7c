"""Many requests at once over standard input and output.

Each message is one line: `<channel> <body in base64> <head in JSON>`. It is plain text because engines watch
an attached stream for their detach keys. A head from the host opens a channel with a request; a head from the
probe, `{"value": ...}` or `{"error": "..."}`, ends it. Messages between them have a body only, and the host
cancels a channel with a message that has neither.
"""

import base64
import json
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from typing import Any

STATE_DIR = sys.argv[-1]

Request = dict[str, Any]
Reply = tuple[object, bytes]

_writing = threading.Lock()


class Channel:
    def __init__(self, number: bytes) -> None:
        self.number = number
        self.cancelled = threading.Event()
        self._inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def send(self, body: bytes, head: object = None) -> None:
        text = b"" if head is None else json.dumps(head).encode()
        line = b" ".join([self.number, base64.b64encode(body), text]) + b"\n"
        with _writing:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()

    def receive(self) -> bytes:
        """The next body from the host, or nothing once the channel is cancelled."""
        return self._inbox.get()

    def deliver(self, body: bytes) -> None:
        if not body:
            self.cancelled.set()
        self._inbox.put(body)


Handler = Callable[[Channel, Request, bytes], Reply]


def printable(text: str) -> str:
    """Text from the operating system, with whatever is not UTF-8 escaped."""
    return os.fsencode(text).decode(errors="backslashreplace")


def serve(handlers: Mapping[str, Handler]) -> None:
    """Answers each request on a thread of its own, until the host goes."""
    running: dict[bytes, tuple[Channel, threading.Thread]] = {}
    try:
        for line in sys.stdin.buffer:
            number, encoded, head = line.rstrip(b"\n").split(b" ", 2)
            body = base64.b64decode(encoded)
            if head:
                request, channel = json.loads(head), Channel(number)
                thread = threading.Thread(target=_answer, args=(handlers[request["op"]], channel, request, body))
                thread.daemon = True
                running[number] = channel, thread
                thread.start()
            elif number in running:
                running[number][0].deliver(body)
                if not body:
                    del running[number]
    finally:
        for channel, _ in running.values():
            channel.deliver(b"")
        for _, thread in running.values():
            thread.join(1)


def _answer(handler: Handler, channel: Channel, request: Request, body: bytes) -> None:
    try:
        value, result = handler(channel, request, body)
        channel.send(result, {"value": value})
    except Exception as error:  # noqa: BLE001 - the host reports it
        channel.send(b"", {"error": printable("".join(traceback.format_exception_only(error)).strip())})
