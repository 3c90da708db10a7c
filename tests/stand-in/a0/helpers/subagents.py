"""Where an agent looks for its tools, prompts and extensions."""

import os
from typing import Any

from helpers import plugins


def get_paths(agent: Any, *parts: str) -> list[str]:
    """Those that exist: the user's, then each enabled plugin's, then A0's own. The agent's profile comes first."""
    roots = ["/a0/usr", *(plugins.find_plugin_dir(name) or "" for name in plugins.get_enabled_plugins(agent)), "/a0"]
    profiles = [f"{root}/agents/{agent.config.profile}" for root in roots] if agent else []
    return list(filter(os.path.exists, (os.path.join(root, *parts) for root in [*profiles, *roots])))
