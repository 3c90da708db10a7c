from helpers.api import ApiHandler, Input, Output, Request


class CreateChat(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        return {"ok": True, "ctxid": self.use_context(input.get("new_context", "")).id, "message": "Context created."}
