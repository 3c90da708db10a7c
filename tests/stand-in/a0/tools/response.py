from typing import Any

from helpers.tool import Response, Tool


class ResponseTool(Tool):
    async def execute(self, **kwargs: Any) -> Response:
        return Response(message=self.args["text"], break_loop=True)

    async def before_execution(self, **kwargs: Any) -> None:
        self.agent.context.log.log(type="response", content=self.args["text"])

    async def after_execution(self, response: Response, **kwargs: Any) -> None:
        """The answer is in the history already."""
