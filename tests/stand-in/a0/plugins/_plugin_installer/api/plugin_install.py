import io
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from helpers import files, plugins
from helpers.api import ApiHandler, Input, Output, Request
from helpers.print_style import PrintStyle


class PluginInstall(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        """Every failure has status 200."""
        try:
            if input.get("action") == "install_git":
                return install(lambda folder: clone(input["git_url"], folder))
            if input.get("action") == "update_plugin":
                return update(input["plugin_name"])
            parts = request.parts()
            if parts.get("action") != b"install_zip" or "plugin_file" not in parts:
                raise ValueError("No file provided")
            return install(lambda folder: unpack(parts["plugin_file"], folder))
        except Exception as error:  # noqa: BLE001
            PrintStyle.error(f"Failed to install a plugin: {error}")
            prefix = "" if isinstance(error, ValueError) else "Installation failed: "
            return {"success": False, "error": f"{prefix}{error}"}


def install(fetch: Callable[[Path], Path]) -> Output:
    """`fetch` fills a folder, and returns the plugin's root in it."""
    for folder in ("tmp/plugin_uploads", "tmp/plugin_installs"):
        files.create_dir(folder)
    with tempfile.TemporaryDirectory(dir="/a0/tmp/plugin_installs") as scratch:
        root = fetch(Path(scratch, "fetched"))
        manifest = plugins.read_manifest(root)
        if not (name := manifest["name"].strip()):
            raise ValueError("plugin.yaml is missing required field 'name'")
        destination = plugins.CUSTOM / name
        if destination.exists():
            raise ValueError(f"Plugin '{name}' is already installed")
        files.create_dir(str(destination.parent))
        shutil.move(root, destination)

    try:
        plugins.call_plugin_hook(name, "install")
    except Exception:
        files.delete_dir(str(destination))
        raise
    plugins.after_plugin_change(python_change=any(destination.rglob("*.py")))
    return {"success": True, "plugin_name": name, "title": manifest["title"] or name, "path": f"usr/plugins/{name}"}


def update(name: str) -> Output:
    """Both hooks are the old ones, and the plugin's modules stay unless A0's watchdog sees a change."""
    folder = plugins.CUSTOM / name
    plugins.call_plugin_hook(name, "pre_update")
    old = git(folder, "rev-parse", "HEAD")
    git(folder, "pull", "origin", "main")
    plugins.call_plugin_hook(name, "install")
    watched = git(folder, "diff", "--name-only", old, "HEAD", "--", "extensions/*.py", "hooks.py")
    plugins.after_plugin_change(python_change=bool(watched))
    return {"success": True, "plugin_name": name}


def clone(url: str, folder: Path) -> Path:
    git(folder.parent, "clone", "--", url, folder.name)
    if not (folder / "plugin.yaml").exists():
        raise ValueError(f"No plugin.yaml found in {folder.name}")
    return folder


def git(folder: Path, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout.strip()


def unpack(content: bytes, folder: Path) -> Path:
    """Returns the first folder that has a manifest, however deep. Execute bits and links are lost."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            if not (folder / member).resolve().is_relative_to(folder):
                raise ValueError(f"Unsafe path in archive: {member}")
        archive.extractall(folder)
    for root, _, names in os.walk(folder):
        if "plugin.yaml" in names:
            return Path(root)
    raise ValueError("No plugin.yaml found in the uploaded archive")
