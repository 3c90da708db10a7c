from helpers import settings
from helpers.api import ApiHandler, Input, Output, Request


class GetSettings(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        return {"settings": settings.get_settings(), "additional": {}}
