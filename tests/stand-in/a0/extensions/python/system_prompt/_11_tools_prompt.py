from pathlib import Path
from typing import Any

from helpers import subagents
from helpers.extension import Extension


class ToolsPrompt(Extension):
    def execute(self, **kwargs: Any) -> None:
        folders = subagents.get_paths(self.agent, "prompts")
        names = {path.name for folder in folders for path in Path(folder).glob("agent.system.tool.*.md")}
        kwargs["system_prompt"].append("\n\n".join(["## Tools", *map(self.agent.read_prompt, sorted(names))]))
