from helpers.extension import Extension
from usr.plugins.pinned_notes.helpers import notes


class ShowPinnedNotes(Extension):
    async def execute(self, system_prompt: list[str], **kwargs: object) -> None:
        pinned = notes.load()
        if pinned:
            heading = notes.settings()["heading"]
            section = self.agent.read_prompt("pinned_notes.md", heading=heading, notes=notes.as_markdown(pinned))
            system_prompt.append(section)
