from dataclasses import asdict

from agent import AgentContext
from helpers.api import ApiHandler, Input, Output, Request


class Poll(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        chats = [{"id": chat.id, "name": chat.name, "running": chat.is_running()} for chat in AgentContext.all()]
        shown = AgentContext.get(context := input.get("context") or "")
        logs = [asdict(item) for item in shown.log.logs] if shown else []
        return {"context": context, "contexts": chats, "tasks": [], "logs": logs, "log_version": len(logs)}
