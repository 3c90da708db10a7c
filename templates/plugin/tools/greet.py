"""The tool `greet`. A0 names a tool after its file, and `prompts/` tells the model about it."""

from helpers.tool import Response, Tool
from usr.plugins.my_plugin.helpers import greetings


class Greet(Tool):
    # The model may leave an argument out, or add one of its own.
    async def execute(self, name: str = "", **kwargs: object) -> Response:
        return Response(message=greetings.greet(name), break_loop=False)
