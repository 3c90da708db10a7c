from pathlib import Path
from typing import Any

from helpers import plugins
from helpers.api import ApiHandler, Input, Output, Request


class PluginsList(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        """Without a filter, the list is empty."""
        wanted = input.get("filter", {})
        roots = [root for key, root in (("custom", plugins.CUSTOM), ("builtin", plugins.BUILT_IN)) if wanted.get(key)]
        return {"ok": True, "plugins": [describe(folder) for root in roots for folder in plugins.folders_in(root)]}


def describe(folder: Path) -> dict[str, Any]:
    manifest = plugins.read_manifest(folder)
    return {
        "name": folder.name,
        "path": str(folder),
        "display_name": manifest["title"] or folder.name,
        "description": manifest["description"],
        "version": manifest["version"],
        "settings_sections": manifest["settings_sections"],
        "per_agent_config": bool(manifest.get("per_agent_config")),
        "always_enabled": bool(manifest.get("always_enabled")),
        "is_custom": folder.parent == plugins.CUSTOM,
        "has_main_screen": (folder / "webui/main.html").exists(),
        "has_config_screen": (folder / "webui/config.html").exists(),
        "has_execute_script": (folder / "execute.py").exists(),
        "toggle_state": plugins.get_toggle_state(folder.name),
    }
