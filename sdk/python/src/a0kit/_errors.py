"""The ways in which a rule, a hook or a step ends without a verdict."""


class Skip(Exception):
    """It lacks its input, and is reported as skipped with this reason."""


class Unreadable(Skip):
    """A file cannot be read. If nothing catches this, a0kit runs the rule on the other files."""


class BadOptions(Exception):
    """The rule's `options` are wrong in this way."""


class Trouble(Exception):
    """It cannot do its work. That is never held against the plugin."""
