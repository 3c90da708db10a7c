from agent import AgentContext
from helpers import persist_chat
from helpers.api import ApiHandler, Input, Output, Request


class RemoveChat(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        if chat := AgentContext.get(input.get("context", "")):
            # As in A0, that runs the `agent_init` extensions once more.
            chat.reset()
            AgentContext.remove(chat.id)
            persist_chat.remove_chat(chat.id)
        return {"message": "Context removed."}
