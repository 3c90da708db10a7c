"""A0's own version, which it asks Git for whenever it reads a setting. That takes a sixth of its time in a run."""

import sys


def remember() -> None:
    if (git := sys.modules.get("helpers.git")) and hasattr(git, "get_version"):
        version = git.get_version()
        vars(git)["get_version"] = lambda: version
