from typing import Any

from helpers.extension import Extension


class RenameChat(Extension):
    async def execute(self, **kwargs: Any) -> None:
        name = await self.agent.call_utility_model("Name this chat.", self.agent.history.output_text(), background=True)
        self.agent.context.name = name or self.agent.context.name
