"""Chats and their agents. No model is ever called."""

import secrets
from dataclasses import dataclass, field
from typing import Any, ClassVar

from helpers.extension import call_extensions_sync


@dataclass
class AgentConfig:
    profile: str = "agent0"


@dataclass
class LoopData:
    iteration: int = -1
    system: list[str] = field(default_factory=list)
    extras_temporary: dict[str, Any] = field(default_factory=dict)
    extras_persistent: dict[str, Any] = field(default_factory=dict)


class HasData:
    def __init__(self) -> None:
        self.data: dict[str, Any] = {}

    def get_data(self, key: str) -> Any:
        return self.data.get(key)

    def set_data(self, key: str, value: Any) -> None:
        self.data[key] = value


class Agent(HasData):
    def __init__(self, number: int, config: AgentConfig, context: "AgentContext") -> None:
        super().__init__()
        self.number, self.agent_name, self.config, self.context = number, f"A{number}", config, context
        call_extensions_sync("agent_init", self)


class AgentContext(HasData):
    _open: ClassVar[dict[str, "AgentContext"]] = {}

    def __init__(self, id: str = "") -> None:
        super().__init__()
        self.id = id or secrets.token_hex(4)
        self.name: str | None = None
        self.agent0 = Agent(0, AgentConfig(), self)
        self._open[self.id] = self

    @classmethod
    def get(cls, id: str) -> "AgentContext | None":
        return cls._open.get(id)

    @classmethod
    def all(cls) -> list["AgentContext"]:
        return list(cls._open.values())

    @classmethod
    def remove(cls, id: str) -> None:
        cls._open.pop(id, None)
