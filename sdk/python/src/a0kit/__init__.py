"""Write a0kit rules in Python. `a0kit.hook` and `a0kit.steps` add a running Agent Zero."""

from ._errors import BadOptions, Skip, Trouble, Unreadable
from ._repo import Edit, Entry, Fact, Repo
from ._rules import Level, rule

__all__ = ["BadOptions", "Edit", "Entry", "Fact", "Level", "Repo", "Skip", "Trouble", "Unreadable", "rule"]
