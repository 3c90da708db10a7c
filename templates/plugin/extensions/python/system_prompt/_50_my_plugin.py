"""Runs whenever A0 builds the agent's instructions, because its folder is `system_prompt`.

A0 runs only one extension of each file name, so this file is named after the plugin.
"""

from helpers.extension import Extension
from usr.plugins.my_plugin.helpers import greetings


class AddUserName(Extension):
    async def execute(self, system_prompt: list[str], **kwargs: object) -> None:
        system_prompt.append(f"Address the user as {greetings.setting('user_name')}.")
