from helpers.extension import Extension
from usr.plugins.pinned_notes.helpers import notes


class UnpinOldNotes(Extension):
    async def execute(self, **kwargs: object) -> None:
        for note in notes.expired():
            notes.unpin(note.text)
            self.agent.context.log.log(type="info", content=f"Unpinned an old note: {note.text}")
