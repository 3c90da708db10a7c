"""The exceptions that the agent's loop knows."""


class RepairableException(Exception):
    """The model hears of it, and the turn goes on."""


class HandledException(Exception):
    """Holds an exception that is in the chat's log already."""
