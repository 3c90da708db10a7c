from helpers import dotenv, plugins
from helpers.api import ApiHandler, Input, Output, Request


class ModelConfigSet(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        for model in input["config"].values():
            if key := model.pop("api_key", None):
                dotenv.save_dotenv_value(f"API_KEY_{model['provider'].upper()}", key)
        plugins.save_plugin_config("_model_config", "", "", input["config"])
        return {"ok": True}
