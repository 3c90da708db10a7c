from typing import Any

import models
from helpers.extension import Extension


class RecallMemories(Extension):
    async def execute(self, **kwargs: Any) -> None:
        """Asks for an embedding as A0 does, though there is nothing to search."""
        if kwargs["loop_data"].iteration == 0:
            await models.embed(self.agent.history.output_text())
