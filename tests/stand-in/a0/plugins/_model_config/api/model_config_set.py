from helpers import plugins
from helpers.api import ApiHandler, Input, Output, Request


class ModelConfigSet(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        plugins.save_plugin_config("_model_config", "", "", input["config"])
        return {"ok": True}
