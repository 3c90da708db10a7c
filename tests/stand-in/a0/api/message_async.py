from agent import AgentContext
from api.message import Message
from helpers.api import Output
from helpers.defer import DeferredTask


class MessageAsync(Message):
    async def respond(self, task: DeferredTask, context: AgentContext) -> Output:
        return {"message": "Message received.", "context": context.id}
