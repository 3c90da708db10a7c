//! Where things are in A0's image.

pub const OFFICIAL_IMAGE: &str = "docker.io/agent0ai/agent-zero:latest";

/// The first of these that an image has runs A0 and its plugins. Beside the first, which A0 1 and 2
/// have, the `python` on `PATH` is another one.
pub const PYTHONS: &[&str] =
    &["/opt/venv-a0/bin/python", "python", "/usr/local/bin/python", "python3"];

/// The port of the web UI inside the container, which nothing can move.
pub const UI_PORT: u16 = 80;

/// The first of these that exists holds A0's source. `/a0` is filled at the first boot.
pub const SOURCE_FOLDERS: &[&str] = &["/git/agent-zero", "/a0"];

/// The folders that A0 writes to. Each may be on a disk of its own.
pub const WRITTEN_FOLDERS: &[&str] = &["/", "/tmp", "/a0", "/a0/usr"];

pub const USER_FOLDER: &str = "/a0/usr";

pub const PLUGINS_FOLDER: &str = "/a0/usr/plugins";

/// In a plugin, the file whose functions A0 calls when it installs or removes that plugin.
pub const HOOKS_FILE: &str = "hooks.py";

/// The agents and projects in [`USER_FOLDER`]. Each may have a `plugins` folder of its own.
pub const SCOPES: [&str; 3] = ["agents/*", "projects/*/.a0proj", "projects/*/.a0proj/agents/*"];

/// Each Python file here is an API handler, from the moment that it is written.
pub const API_FOLDER: &str = "/a0/api";

/// A0 loads each Python file here when its process starts.
pub const STARTUP_EXTENSIONS: &str = "/a0/extensions/python/startup_migration";

/// How the commands start that A0 leaves running, and that reach no network.
pub const BACKGROUND_COMMANDS: &[&str] = &["git cat-file", "git describe"];

/// The files from which A0 calls a plugin's extensions, handlers and hooks, and imports its files.
pub const PLUGIN_CALLERS: &[&str] = &[
    "/a0/helpers/api.py",
    "/a0/helpers/extension.py",
    "/a0/helpers/modules.py",
    "/a0/helpers/plugins.py",
];

/// Whether the script at this path of the web UI is A0's own, or a built-in plugin's.
pub fn is_a0_script(path: &str) -> bool {
    let in_plugins = path.trim_start_matches("/usr").strip_prefix("/plugins/");
    path.starts_with('/') && in_plugins.is_none_or(|rest| rest.starts_with('_'))
}
