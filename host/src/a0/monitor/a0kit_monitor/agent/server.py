"""The part of OpenAI's API that A0 uses, on the container's loopback."""

import contextlib
import functools
import json
import os
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from . import model
from .messages import Request, text_of

# A0's settings hold the port, so it is the same after a restart. It lies below those that the kernel hands out.
HOST, PORT = "127.0.0.1", 29173
CHAT, UTILITY, EMBEDDING = "scripted-chat", "scripted-utility", "scripted-embedding"
KEY = {"api_key": "a0kit-needs-no-key"}
USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}


def settings() -> dict[str, object]:
    """A0's model settings. With the provider `openai`, it would try another API first."""
    shared: dict[str, object] = {"provider": "other", "api_base": f"http://{HOST}:{PORT}/v1", "kwargs": KEY}
    # A0 saves a key beside the name as that variable. Without it, the web UI holds back every message.
    if not os.environ.get("API_KEY_OTHER"):
        shared |= KEY
    return {
        "chat_model": {**shared, "name": CHAT, "ctx_length": 200_000, "ctx_history": 0.7, "vision": True},
        "utility_model": {**shared, "name": UTILITY, "ctx_length": 128_000, "ctx_input": 0.7},
        # Without the prefix, LiteLLM finds no provider for it.
        "embedding_model": {**shared, "name": f"openai/{EMBEDDING}"},
    }


class Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 128


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        try:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)))
            if self.path.endswith("/chat/completions"):
                self._complete(body)
            elif self.path.endswith("/embeddings"):
                self._embed(body)
            else:
                # A0 2.0 to 2.2 try `/v1/responses` first, and give that up for these words.
                self._refuse(404, f"{self.path} not found")
        except model.Endless:
            self._refuse(400, "a0kit's scripted model was asked too often")
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            self._refuse(400, f"a0kit's scripted model cannot read the request: {error!r}")

    def do_GET(self) -> None:
        models = [{"id": name, "object": "model"} for name in (CHAT, UTILITY, EMBEDDING)]
        self._send(200, json.dumps({"object": "list", "data": models}))

    def log_message(self, *_arguments: object) -> None:
        """A0's log is no place for them."""

    def _complete(self, body: dict[str, Any]) -> None:
        messages = [{"role": text_of(it["role"]), "content": text_of(it.get("content"))} for it in body["messages"]]
        is_chat = not body["model"].endswith(UTILITY)
        text = model.complete(Request("chat" if is_chat else "utility", messages))
        head = {"id": "scripted", "created": 0, "model": body["model"]}
        if not body.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            self._send(200, json.dumps({**head, "object": "chat.completion", "choices": [choice], "usage": USAGE}))
            return
        # Some of A0's points fire only for reasoning, and some only for a text that is not complete yet.
        deltas = [{"role": "assistant", "reasoning_content": "Thinking."}] if is_chat else []
        deltas += [{"content": piece} for piece in (text[:-1], text[-1:]) if piece]
        choices = [{"index": 0, "delta": it, "finish_reason": None if it else "stop"} for it in [*deltas, {}]]
        events = [json.dumps({**head, "object": "chat.completion.chunk", "choices": [it]}) for it in choices]
        self._send(200, "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]), "text/event-stream")

    def _embed(self, body: dict[str, Any]) -> None:
        texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
        vectors = model.embed(Request("embedding", [{"role": "input", "content": text_of(it)} for it in texts]))
        data = [{"object": "embedding", "index": index, "embedding": it} for index, it in enumerate(vectors)]
        self._send(200, json.dumps({"object": "list", "model": body["model"], "data": data, "usage": USAGE}))

    def _refuse(self, status: int, message: str) -> None:
        self._send(status, json.dumps({"error": {"message": message}}))

    def _send(self, status: int, text: str, content_type: str = "application/json") -> None:
        content = text.encode()
        # A0 hangs up when its turn is stopped.
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(content)


@functools.cache
def start() -> None:
    # A proxy could not reach this container's loopback.
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if direct != "*" and HOST not in direct.split(","):
        os.environ["no_proxy"] = f"{direct},{HOST}".lstrip(",")
    serve = Server((HOST, PORT), Handler).serve_forever
    threading.Thread(target=serve, args=[None], name="a0kit-model", daemon=True).start()
