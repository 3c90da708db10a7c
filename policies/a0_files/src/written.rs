//! The files that A0 writes by itself, in a plugin's folder and in the rest of the container.
//!
//! Each glob is as narrow as A0's own writes allow, since a plugin can leave its files in the same
//! folders.

/// A file that appears in a plugin's folder as the plugin is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Config,
    /// The record that `execute.py` has run.
    SetupRecord,
    SwitchedOff,
    OtherSwitch,
    Bytecode,
}

impl State {
    /// `path` starts at the plugin's folder.
    pub fn of(path: &str) -> Option<Self> {
        let lower = path.to_ascii_lowercase();
        match path {
            "config.json" => Some(Self::Config),
            "execute_record.json" => Some(Self::SetupRecord),
            ".toggle-0" => Some(Self::SwitchedOff),
            _ if path.starts_with(".toggle-") => Some(Self::OtherSwitch),
            _ if lower.ends_with(".pyc") || lower.ends_with(".pyo") => Some(Self::Bytecode),
            _ => None,
        }
    }
}

/// A0's variables and secrets, which `residue/files` compares line by line.
pub const DOTENV: &str = "/a0/usr/.env";

/// A0's settings, which `residue/settings` judges key by key.
pub const SETTINGS: &str = "/a0/usr/settings.json";

/// Files that A0, its supervisor and its package managers write at any time.
pub const FILES: &[&str] = &[
    SETTINGS,
    "/a0/logs/log_*.html",
    "/a0/usr/chats/*/chat.json",
    "/a0/usr/chats/*/messages/*.txt",
    "/a0/usr/scheduler/tasks.json",
    // A built-in plugin writes its defaults when the web UI first opens.
    "/a0/usr/plugins/_whisper_stt/config.json",
    // A0 asks Git for its version and for updates.
    "/a0/.git/index",
    "/a0/.git/index.lock",
    "/a0/.git/FETCH_HEAD",
    "/**/__pycache__/*.pyc",
    "/root/.cache/pip/**",
    "/root/.cache/uv/**",
    "/var/log/supervisor/*",
    "/var/log/supervisord.log",
    // A0 runs `apt-get update` in the background.
    "/var/cache/apt/**",
    "/var/lib/apt/lists/**",
    "/var/lib/dpkg/lock*",
    "/tmp/apt*.??????",
];

/// Folders that A0 makes at first use and leaves empty.
pub const FOLDERS: &[&str] = &[
    "/a0/tmp/plugin_installs",
    "/a0/tmp/plugin_uploads",
    "/a0/tmp/plugins_installer",
    "/a0/usr/agents/*/plugins",
    "/a0/usr/chats",
    "/a0/usr/chats/*",
    "/a0/usr/plugins",
    "/a0/usr/plugins/_whisper_stt",
    "/a0/usr/projects",
    "/a0/usr/uploads",
    "/a0/usr/workdir",
    "/**/__pycache__",
    "/root/.cache/pip",
    "/root/.cache/uv",
];

/// Files that each boot writes anew.
pub const AT_BOOT: &[&str] = &[
    "/etc/hostname",
    "/etc/hosts",
    "/etc/resolv.conf",
    "/etc/shadow",
    "/etc/shadow-",
    "/root/.bashrc",
    "/root/.profile",
    "/run/**",
];

/// The bookkeeping that goes with a system package, which `residue/packages` judges as a whole.
pub const WITH_SYSTEM_PACKAGES: &[&str] = &[
    "/etc/alternatives/*",
    "/etc/ld.so.cache",
    "/usr/share/info/dir*",
    "/var/cache/**",
    "/var/lib/apt/extended_states",
    "/var/lib/dpkg/**",
    "/var/log/alternatives.log",
    "/var/log/apt/*",
    "/var/log/dpkg.log",
];
