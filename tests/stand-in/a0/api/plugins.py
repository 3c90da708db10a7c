import json
import subprocess
import sys
from pathlib import Path

from helpers import files, plugins
from helpers.api import ApiHandler, Input, Output, Request, Response


class Plugins(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        action = ACTIONS.get(input.get("action", ""))
        if not action or not input.get("plugin_name"):
            return Response("Unknown action, or missing plugin_name", 400)
        return action(input["plugin_name"], input)


def get_config(name: str, input: Input) -> Output:
    for saved in (plugins.config_path(name, input.get("agent_profile", "")), plugins.config_path(name)):
        if saved.exists():
            return {"ok": True, "loaded_path": str(saved), "data": json.loads(saved.read_text())}
    if not (folder := plugins.find_plugin_dir(name)):
        raise TypeError("the plugin has no folder")
    return {"ok": True, "loaded_path": f"{folder}/default_config.yaml", "data": plugins.get_plugin_config(name) or {}}


def get_default_config(name: str, _input: Input) -> Output:
    return {"ok": True, "data": plugins.get_default_plugin_config(name) or {}}


def save_config(name: str, input: Input) -> Output:
    if not isinstance(settings := input.get("settings", {}), dict):
        return Response("settings must be an object", 400)
    plugins.save_plugin_config(name, "", input.get("agent_profile", ""), settings)
    return {"ok": True}


def list_configs(name: str, input: Input) -> Output:
    toggles = Path("/a0/usr").glob(f"**/plugins/{name}/.toggle-[01]")
    paths = plugins.saved_configs(name) if input.get("asset_type", "config") == "config" else toggles
    return {"ok": True, "data": [{"path": str(path)} for path in paths]}


def delete_config(name: str, input: Input) -> Output:
    if Path(input.get("path", "")) not in plugins.saved_configs(name):
        return Response("Invalid path", 400)
    files.delete_file(input["path"])
    return {"ok": True}


def toggle_plugin(name: str, input: Input) -> Output:
    if input.get("enabled") is None:
        return Response("Missing enabled state", 400)
    plugins.toggle_plugin(name, bool(input["enabled"]))
    return {"ok": True}


def get_toggle_status(name: str, _input: Input) -> Output:
    if not plugins.find_plugin_dir(name):
        return Response("Plugin not found", 404)
    return {"ok": True, "status": plugins.get_toggle_state(name)}


def run_execute_script(name: str, _input: Input) -> Output:
    folder = plugins.find_plugin_dir(name)
    if not files.exists(f"{folder}/execute.py"):
        return Response("execute.py not found", 404)
    command = [sys.executable, "execute.py"]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    files.write_file(f"{folder}/execute_record.json", json.dumps({"exit_code": done.returncode}))
    return {"ok": done.returncode == 0, "output": done.stdout, "exit_code": done.returncode}


def delete_plugin(name: str, _input: Input) -> Output:
    """The status follows the type of the exception, also of one from the plugin's own hook."""
    try:
        plugins.uninstall_plugin(name)
    except FileNotFoundError as error:
        return Response(str(error), 404)
    except ValueError as error:
        return Response(str(error), 400)
    except Exception as error:  # noqa: BLE001
        return Response(f"Failed to delete plugin: {error}", 500)
    return {"ok": True}


ACTIONS = {
    action.__name__: action
    for action in (
        get_config,
        get_default_config,
        save_config,
        list_configs,
        delete_config,
        toggle_plugin,
        get_toggle_status,
        run_execute_script,
        delete_plugin,
    )
}
