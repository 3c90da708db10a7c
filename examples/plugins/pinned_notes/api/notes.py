from helpers.api import ApiHandler, Input, Output, Request
from usr.plugins.pinned_notes.helpers import notes


class Notes(ApiHandler):
    """Lists the notes. If the request names one under `unpin`, that is unpinned first."""

    async def process(self, input: Input, request: Request) -> Output:
        if text := input.get("unpin"):
            notes.unpin(text)
        return {"notes": [note.text for note in notes.load()], "limit": notes.settings()["max_notes"]}
