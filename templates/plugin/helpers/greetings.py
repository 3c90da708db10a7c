"""What the tool, the extension and the API handler share."""

from helpers import plugins


def setting(key: str) -> object:
    # A0 does not add the defaults to what a user has saved, so a key may be missing there.
    saved = plugins.get_plugin_config("my_plugin") or {}
    defaults = plugins.get_default_plugin_config("my_plugin") or {}
    return saved.get(key, defaults.get(key))


def greet(name: str = "") -> str:
    """Without a name, it greets the user."""
    return f"{setting('greeting')}, {name or setting('user_name')}!"
