"""Finding, configuring and deleting plugins. What looks like a bug here is one that A0 has."""

import asyncio
import inspect
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from helpers import files, modules, settings

CUSTOM, BUILT_IN = Path("/a0/usr/plugins"), Path("/a0/plugins")
FIELD_TYPES = {"name": str, "title": str, "description": str, "version": str, "settings_sections": list}

# Loaded hooks, extensions and handlers. Only `after_plugin_change` empties it, which a failed install never reaches.
cache: dict[tuple[str, str], Any] = {}


def after_plugin_change(python_change: bool = False) -> None:
    cache.clear()
    if python_change:
        modules.purge_namespace("usr.plugins")


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest = yaml.load((folder / "plugin.yaml").read_text(), yaml.CSafeLoader)
    if not isinstance(manifest, dict):
        raise ValueError("1 validation error for PluginMetadata")
    for key, kind in FIELD_TYPES.items():
        if not isinstance(manifest.setdefault(key, kind()), kind):
            raise ValueError(f"1 validation error for PluginMetadata\n{key}")
    return manifest


def folders_in(root: Path) -> list[Path]:
    return [path.parent for path in sorted(root.glob("*/plugin.yaml")) if not path.parent.name.startswith(".")]


def find_plugin_dir(plugin_name: str) -> str | None:
    folders = (root / plugin_name for root in (CUSTOM, BUILT_IN))
    return next((str(folder) for folder in folders if (folder / "plugin.yaml").exists()), None)


def get_plugins_list() -> list[str]:
    return sorted({folder.name for root in (CUSTOM, BUILT_IN) for folder in folders_in(root)})


def get_enabled_plugins(agent: Any = None) -> list[str]:
    return [name for name in get_plugins_list() if not (CUSTOM / name / ".toggle-0").exists()]


def get_toggle_state(plugin_name: str) -> str:
    """`always_enabled` changes what is reported, and nothing else."""
    folder = find_plugin_dir(plugin_name)
    always = folder and read_manifest(Path(folder)).get("always_enabled")
    return "enabled" if always or plugin_name in get_enabled_plugins() else "disabled"


def toggle_plugin(plugin_name: str, enabled: bool) -> None:
    """Creates the plugin's folder if there is none, as saving a configuration does."""
    files.delete_file(f"{CUSTOM}/{plugin_name}/.toggle-{int(not enabled)}")
    files.write_file(f"{CUSTOM}/{plugin_name}/.toggle-{int(enabled)}", "")
    after_plugin_change()


def config_path(plugin_name: str, agent_profile: str = "") -> Path:
    root = Path("/a0/usr/agents", agent_profile, "plugins") if agent_profile else CUSTOM
    return root / plugin_name / "config.json"


def saved_configs(plugin_name: str) -> list[Path]:
    scoped = [config_path(plugin_name, profile.name) for profile in Path("/a0/usr").glob("agents/*")]
    return [path for path in [*scoped, config_path(plugin_name)] if path.exists()]


def get_default_plugin_config(plugin_name: str) -> Any:
    path = Path(find_plugin_dir(plugin_name) or "", "default_config.yaml")
    config = call_plugin_hook(plugin_name, "get_default_plugin_config", file_path=str(path))
    return yaml.safe_load(path.read_text()) if config is None and path.exists() else config


def get_plugin_config(plugin_name: str, agent: Any = None, **scope: str | None) -> Any:
    defaults, config = Path(find_plugin_dir(plugin_name) or "", "default_config.yaml"), None
    if config_path(plugin_name).exists():
        config = json.loads(config_path(plugin_name).read_text())
    elif defaults.exists():
        config = yaml.safe_load(defaults.read_text())
        _apply_defaults_from_env(plugin_name, config)
    return call_plugin_hook(plugin_name, "get_plugin_config", default=config, agent=agent, **scope)


def _apply_defaults_from_env(prefix: str, config: dict[str, Any]) -> None:
    """Raises for a file of comments, which parses as `None`."""
    for key, value in config.items():
        config[key] = settings.get_default_value(f"{prefix}__{key}", value)
        if isinstance(config[key], dict):
            _apply_defaults_from_env(f"{prefix}__{key}", config[key])


def save_plugin_config(plugin_name: str, project_name: str, agent_profile: str, settings: dict[str, Any]) -> None:
    scope = {"project_name": project_name, "agent_profile": agent_profile}
    config = call_plugin_hook(plugin_name, "save_plugin_config", default=settings, settings=settings, **scope)
    if config is not None:
        files.write_file(str(config_path(plugin_name, agent_profile)), json.dumps(config))


def uninstall_plugin(plugin_name: str) -> None:
    call_plugin_hook(plugin_name, "uninstall")
    folder = find_plugin_dir(plugin_name)
    if not folder:
        raise FileNotFoundError(f"Plugin '{plugin_name}' not found")
    if CUSTOM not in Path(folder).parents:
        raise ValueError("Only custom plugins can be deleted")
    python_change = any(Path(folder).rglob("*.py"))
    for each in [*(path.parent for path in saved_configs(plugin_name)), BUILT_IN / plugin_name, folder]:
        files.delete_dir(str(each))
    after_plugin_change(python_change)


def call_plugin_hook(plugin_name: str, hook_name: str, default: Any = None, **offered: Any) -> Any:
    """Passes the hook those arguments that it has parameters for."""
    if ("hooks", plugin_name) not in cache:
        if not (folder := find_plugin_dir(plugin_name)):
            return default
        script = f"{folder}/hooks.py"
        cache["hooks", plugin_name] = modules.import_module(script) if files.exists(script) else None
    hook = getattr(cache["hooks", plugin_name], hook_name, None)
    if not hook:
        return default
    parameters = inspect.signature(hook).parameters
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    offered["default"] = default
    result = hook(**{name: value for name, value in offered.items() if takes_all or name in parameters})
    if not inspect.iscoroutine(result):
        return result
    # This thread's event loop is busy with the request.
    with ThreadPoolExecutor() as other_thread:
        return other_thread.submit(asyncio.run, result).result()
