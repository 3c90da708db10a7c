from helpers import extension
from helpers.api import ApiHandler, Input, Output, Request


class LoadWebuiExtensions(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        return {"extensions": extension.get_webui_extensions(input["extension_point"], input.get("filters", []))}
