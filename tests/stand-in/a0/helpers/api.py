"""What API handlers derive from, with as much of Flask's request and response as small ones use."""

import email.policy
import json
import traceback
from abc import abstractmethod
from dataclasses import dataclass, field
from email.message import Message
from typing import Any

from agent import AgentContext
from helpers.print_style import PrintStyle


@dataclass
class Request:
    method: str
    path: str
    args: dict[str, str]
    headers: Message
    cookies: dict[str, str]
    data: bytes

    def get_json(self) -> Any:
        """Anything but well-formed JSON of that content type counts as `{}`."""
        try:
            return json.loads(self.data) if self.headers.get_content_type() == "application/json" else {}
        except ValueError:
            return {}

    def parts(self) -> dict[str, bytes]:
        """The fields of a multipart form."""
        boundary = b"\r\n--" + self.headers.get_boundary("").encode()
        pieces = (piece[2:].partition(b"\r\n\r\n") for piece in (b"\r\n" + self.data).split(boundary)[1:-1])
        heads = ((email.message_from_bytes(head, policy=email.policy.HTTP), body) for head, _, body in pieces)
        return {str(head.get_param("name", header="content-disposition")): body for head, body in heads}


@dataclass
class Response:
    response: str | bytes = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    mimetype: str = "text/html"


Input = dict[str, Any]
Output = dict[str, Any] | Response


class ApiHandler:
    @classmethod
    def requires_auth(cls) -> bool:
        return True

    @classmethod
    def requires_csrf(cls) -> bool:
        return cls.requires_auth()

    @classmethod
    def get_methods(cls) -> list[str]:
        return ["POST"]

    @abstractmethod
    async def process(self, input: Input, request: Request) -> Output: ...

    def use_context(self, ctxid: str) -> AgentContext:
        context = AgentContext.get(ctxid) or AgentContext(ctxid)
        AgentContext.set_current(context.id)
        return context

    async def handle_request(self, request: Request) -> Response:
        try:
            output = await self.process(request.get_json(), request)
            return output if isinstance(output, Response) else Response(json.dumps(output), mimetype="application/json")
        except Exception:  # noqa: BLE001 - A0 sends any traceback to the caller
            PrintStyle.error(f"API error: {traceback.format_exc()}")
            return Response(traceback.format_exc(), 500, mimetype="text/plain")
