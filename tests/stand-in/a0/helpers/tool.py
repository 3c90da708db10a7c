"""What a plugin's tools derive from."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from agent import Agent, LoopData
from helpers.extension import call_extensions_async


@dataclass
class Response:
    message: str
    break_loop: bool
    additional: dict[str, Any] | None = None


@dataclass(eq=False)
class Tool:
    agent: Agent
    name: str
    method: str | None
    args: dict[str, str]
    message: str
    loop_data: LoopData | None

    @abstractmethod
    async def execute(self, **kwargs: Any) -> Response: ...

    async def before_execution(self, **kwargs: Any) -> None:
        heading = f"icon://construction {self.agent.agent_name}: Using tool '{self.name}'"
        self.log = self.agent.context.log.log(type="tool", heading=heading, kvps=self.args)
        for value in self.args.values():
            await call_extensions_async("tool_output_update", self.agent, ctx={"content": str(value)})

    async def after_execution(self, response: Response, **kwargs: Any) -> None:
        text = response.message.strip()
        self.agent.hist_add_tool_result(self.name, text, **(response.additional or {}))
        self.log.update(content=text)
