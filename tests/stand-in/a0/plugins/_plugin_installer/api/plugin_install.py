import io
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from helpers import files, plugins
from helpers.api import ApiHandler, Input, Output, Request
from helpers.print_style import PrintStyle


class PluginInstall(ApiHandler):
    async def process(self, input: Input, request: Request) -> Output:
        """Every failure has status 200."""
        parts = request.parts()
        if parts.get("action") != b"install_zip" or "plugin_file" not in parts:
            return {"success": False, "error": "No file provided"}
        try:
            return install(parts["plugin_file"])
        except Exception as error:  # noqa: BLE001
            PrintStyle.error(f"Failed to install a plugin: {error}")
            prefix = "" if isinstance(error, ValueError) else "Installation failed: "
            return {"success": False, "error": f"{prefix}{error}"}


def install(content: bytes) -> Output:
    for folder in ("tmp/plugin_uploads", "tmp/plugin_installs"):
        files.create_dir(folder)
    with tempfile.TemporaryDirectory(dir="/a0/tmp/plugin_installs") as scratch:
        root = unpack(content, Path(scratch, "unpacked"))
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
