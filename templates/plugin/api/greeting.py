"""Answers at /api/plugins/{{name}}/greeting."""

from helpers import plugins
from helpers.api import ApiHandler, Input, Output, Request


class Greeting(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        # A saved configuration replaces the defaults, so it may lack a key.
        defaults = plugins.get_default_plugin_config("{{name}}") or {}
        config = defaults | (plugins.get_plugin_config("{{name}}") or {})
        return {"greeting": config["greeting"]}
