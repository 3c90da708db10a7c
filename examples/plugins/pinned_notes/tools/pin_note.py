from helpers.tool import Response, Tool
from usr.plugins.pinned_notes.helpers import notes


class PinNote(Tool):
    async def execute(self, action: str = "pin", text: str = "", **kwargs: object) -> Response:
        text = text.strip()
        if action == "list":
            message = notes.as_markdown(notes.load()) or "No notes are pinned."
        elif action == "pin" and text:
            notes.pin(text)
            message = f"Pinned: {text}"
        elif action == "unpin" and text:
            message = f"Unpinned: {text}" if notes.unpin(text) else f"There is no such note: {text}"
        else:
            message = "Use the action `list`, or `pin` or `unpin` with a `text`."
        return Response(message=message, break_loop=False)
