from agent import AgentContext
from helpers.api import ApiHandler, Input, Output, Request


class Poll(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        chats = [{"id": chat.id, "name": chat.name} for chat in AgentContext.all()]
        return {"context": input.get("context") or "", "contexts": chats, "tasks": [], "logs": [], "log_version": 0}
