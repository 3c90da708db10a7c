import json
import uuid

from helpers import files
from helpers.api import ApiHandler, Input, Output, Request

TASKS = "usr/scheduler/tasks.json"


class SchedulerTaskCreate(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        """Saves the task. Nothing ever runs it."""
        saved, task = json.loads(files.read_file(TASKS)), {**input, "uuid": str(uuid.uuid4()), "state": "idle"}
        files.write_file(TASKS, json.dumps({"tasks": [*saved["tasks"], task]}))
        return {"ok": True, "task": task}
