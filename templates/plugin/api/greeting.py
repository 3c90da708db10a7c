"""Answers at /api/plugins/my_plugin/greeting."""

from helpers.api import ApiHandler, Input, Output, Request
from usr.plugins.my_plugin.helpers import greetings


class Greeting(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        return {"text": greetings.greet()}
