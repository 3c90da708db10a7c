import re

from a0kit import Repo, rule


@rule(
    "house/todo",
    bad={"README.md": "TODO: say what this does\n"},
    good={"README.md": "Shares a chat.\n"},
)
def todo(repo: Repo) -> None:
    """The README holds a TODO

    Users read the README. Finish the sentence, or drop it.
    """
    for match in re.finditer("TODO", repo.text("README.md")):
        repo.report("unfinished text", path="README.md", span=match.span(), help="finish it, or drop it")
