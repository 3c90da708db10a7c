from helpers.api import ApiHandler, Input, Output, Request


class Health(ApiHandler):
    @classmethod
    def requires_auth(cls) -> bool:
        return False

    @classmethod
    def get_methods(cls) -> list[str]:
        return ["GET", "POST"]

    async def process(self, input: Input, request: Request) -> Output:
        return {"gitinfo": {"tag": "v2.6", "short_tag": "v2.6", "version": "stand-in v2.6"}, "error": None}
