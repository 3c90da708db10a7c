from helpers import plugins
from helpers.api import ApiHandler, Input, Output, Request


class Greet(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        config = plugins.get_default_plugin_config("greeter") | plugins.get_plugin_config("greeter")
        name = input.get("name") or "friend"
        return {"text": f"{config['greeting']}, {name}{config['punctuation']}"}
