from pathlib import Path

from helpers.api import ApiHandler, Input, Output, Request


class GetWorkDirFiles(ApiHandler):
    @classmethod
    def get_methods(cls) -> list[str]:
        return ["GET"]

    async def process(self, input: Input, request: Request) -> Output:
        paths = Path(request.args["path"]).iterdir()
        return {"data": {"entries": [{"name": path.name, "is_dir": path.is_dir()} for path in paths]}}
