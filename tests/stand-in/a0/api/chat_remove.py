from agent import AgentContext
from helpers.api import ApiHandler, Input, Output, Request


class RemoveChat(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        AgentContext.remove(input.get("context", ""))
        return {"message": "Context removed."}
