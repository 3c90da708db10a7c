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

/// A0's variables, API keys and passwords.
pub const DOTENV: &str = "/a0/usr/.env";

/// The secrets that the agent may use. Saving the settings creates the file, empty.
pub const SECRETS: &str = "/a0/usr/secrets.env";

/// A0's settings, which `residue/settings` judges key by key.
pub const SETTINGS: &str = "/a0/usr/settings.json";

pub const TASKS: &str = "/a0/usr/scheduler/tasks.json";

/// The texts in the agent's memory. The first chat message creates the file.
pub const MEMORIES: &str = "/a0/usr/memory/default/index.pkl";

/// A0 sets root's password anew at each boot, and whenever it saves its settings.
pub const SHADOW: &str = "/etc/shadow";

/// The container may have another address after a restart.
pub const HOSTS: &str = "/etc/hosts";

/// The user's own data, which A0 writes as it is used. It deletes none of it unasked.
pub const HISTORY: &[&str] = &[
    "/a0/logs/log_*.html",
    "/a0/usr/.time_travel/workspaces/**",
    "/a0/usr/chats/*/chat.json",
    "/a0/usr/chats/*/messages/*.txt",
];

/// Where a tool or a handler puts what it makes for the user, or needs for a while.
pub const FOR_THE_USER: &[&str] = &[
    "/a0/tmp",
    "/a0/usr/agents",
    "/a0/usr/chats",
    "/a0/usr/downloads",
    "/a0/usr/knowledge",
    "/a0/usr/memory",
    "/a0/usr/projects",
    "/a0/usr/scheduler",
    "/a0/usr/skills",
    "/a0/usr/uploads",
    "/a0/usr/workdir",
    "/root/.cache",
    "/tmp",
];

/// Caches, logs and bookkeeping that A0 and the package managers write and delete at any time.
pub const FILES: &[&str] = &[
    "/a0/usr/chats/*/.chat.json.*.tmp",
    // These follow from `MEMORIES`.
    "/a0/tmp/memory/embeddings/*",
    "/a0/usr/memory/default/embedding.json",
    "/a0/usr/memory/default/index.faiss",
    "/a0/usr/memory/default/index.faiss.sha256",
    "/a0/usr/memory/default/knowledge_import.json",
    "/root/.cache/huggingface/**/models--sentence-transformers--all-MiniLM-L6-v2/**",
    // A0 asks Git for its version and for updates.
    "/a0/.git/index",
    "/a0/.git/index.lock",
    "/a0/.git/FETCH_HEAD",
    "/**/__pycache__/*.pyc",
    "/etc/.pwd.lock",
    "/etc/shadow-",
    "/var/log/supervisor/*",
    "/var/log/supervisord.log",
    // pip, uv and npm.
    "/root/.cache/pip/**",
    "/root/.cache/uv/**",
    "/root/.npm/_cacache/**",
    "/root/.npm/_logs/*.log",
    "/root/.npm/_update-notifier-last-checked",
    "/tmp/node-compile-cache/**",
    // apt and dpkg, also for a package that is removed again.
    "/etc/ld.so.cache",
    "/tmp/apt*.??????",
    "/var/cache/apt/**",
    "/var/cache/debconf/*",
    "/var/cache/ldconfig/*",
    "/var/cache/man/**",
    "/var/lib/apt/extended_states",
    "/var/lib/apt/lists/**",
    "/var/lib/dpkg/*-old",
    "/var/lib/dpkg/lock*",
    "/var/lib/dpkg/triggers/Lock",
    "/var/log/alternatives.log",
    "/var/log/apt/*",
    "/var/log/dpkg.log",
];

/// Empty files with which uv locks an environment that it installs into.
pub const LOCKS: &[&str] = &[
    "/**/dist-packages/.lock",
    "/**/site-packages/.lock",
    "/opt/pyenv/versions/*/.lock",
    "/opt/venv-a0/.lock",
    "/opt/venv/.lock",
    "/tmp/uv-*.lock",
];

/// Folders that A0 makes at first use and leaves empty.
pub const FOLDERS: &[&str] = &[
    "/a0/knowledge/fragments",
    "/a0/knowledge/main",
    "/a0/knowledge/solutions",
    "/a0/tmp/memory/embeddings",
    "/a0/tmp/plugin_installs",
    "/a0/tmp/plugin_uploads",
    "/a0/tmp/plugins_installer",
    "/a0/usr/.time_travel/workspaces",
    "/a0/usr/agents/*/plugins",
    "/a0/usr/chats",
    "/a0/usr/chats/*",
    "/a0/usr/knowledge/fragments",
    "/a0/usr/knowledge/main",
    "/a0/usr/knowledge/solutions",
    "/a0/usr/memory/default",
    "/a0/usr/plugins",
    "/a0/usr/projects",
    "/a0/usr/uploads",
    "/a0/usr/workdir",
    "/**/__pycache__",
    "/root/.cache/pip",
    "/root/.cache/uv",
    "/root/.config/browseruse/extensions",
    "/root/.config/browseruse/profiles",
    "/root/.npm",
];

/// Files that each boot writes anew. One that only a later boot has is not among them.
pub const AT_BOOT: &[&str] = &["/etc/hostname", "/etc/resolv.conf", "/run/**"];

/// The bookkeeping that goes with a system package, which `residue/packages` judges as a whole.
pub const WITH_SYSTEM_PACKAGES: &[&str] =
    &["/etc/alternatives/*", "/usr/share/info/dir*", "/var/cache/fontconfig/*", "/var/lib/dpkg/**"];
