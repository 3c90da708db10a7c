"""What a plugin's tools derive from. The stand-in loads tools but has no model to call them."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from agent import Agent, LoopData


@dataclass
class Response:
    message: str
    break_loop: bool
    additional: dict[str, Any] | None = None


@dataclass
class Tool:
    agent: Agent
    name: str
    method: str | None
    args: dict[str, str]
    message: str
    loop_data: LoopData | None

    @abstractmethod
    async def execute(self, **kwargs: Any) -> Response: ...
