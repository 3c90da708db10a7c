from helpers import settings
from helpers.api import ApiHandler, Input, Output, Request


class SetSettings(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        settings.set_settings(input.get("settings", input))
        return {"settings": settings.get_settings(), "additional": {}}
