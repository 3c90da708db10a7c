from typing import Any

from helpers.tool import Response, Tool


class Unknown(Tool):
    async def execute(self, **kwargs: Any) -> Response:
        return Response(message=f"Tool {self.name} not found. Available tools: see above.", break_loop=False)
