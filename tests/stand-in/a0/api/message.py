from agent import AgentContext, UserMessage
from helpers.api import ApiHandler, Input, Output, Request
from helpers.defer import DeferredTask
from helpers.extension import call_extensions_async


class Message(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        context = self.use_context(input.get("context", ""))
        data = {"message": input.get("text", ""), "attachment_paths": []}
        await call_extensions_async("user_message_ui", context.agent0, data=data)
        context.log.log(type="user", content=data["message"])
        return await self.respond(context.communicate(UserMessage(data["message"])), context)

    async def respond(self, task: DeferredTask, context: AgentContext) -> Output:
        return {"message": await task.result(), "context": context.id}
