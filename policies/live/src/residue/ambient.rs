//! What changes in the container with no plugin to blame. Each pattern is as narrow as A0's own
//! writes allow, since a plugin can leave its files in the same folders.

use a0kit_sdk::live::snapshots::{Change, ContainerChanges, FileChange, FileKind};

use super::keeps::Paths;

/// A0's settings, which `residue/settings` judges key by key.
pub const SETTINGS: &str = "/a0/usr/settings.json";

/// Files that A0, its supervisor and its package managers write at any time.
const FILES: &[&str] = &[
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
const FOLDERS: &[&str] = &[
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
const AT_BOOT: &[&str] = &[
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
const WITH_SYSTEM_PACKAGES: &[&str] = &[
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

/// The variables that A0 saves to `usr/.env` by itself.
pub const VARIABLES: &[&str] = &[
    "A0_PERSISTENT_RUNTIME_ID",
    "ALLOWED_ORIGINS",
    "AUTH_LOGIN",
    "AUTH_PASSWORD",
    "DEFAULT_USER_TIMEZONE",
    "DEFAULT_USER_UTC_OFFSET_MINUTES",
    "ROOT_PASSWORD",
];

/// How the commands start that A0 runs in the background.
pub const COMMANDS: &[&str] = &[
    "/usr/lib/apt/methods/",
    "/usr/lib/git-core/git",
    "apt-get update",
    "git cat-file",
    "git ls-remote",
];

pub struct Ambient {
    files: Paths,
    folders: Paths,
}

impl Ambient {
    pub fn of(changes: &ContainerChanges) -> Self {
        let has_system_packages = changes.packages.iter().any(|it| it.ecosystem == "system");
        let lists = [
            (FILES, true),
            (AT_BOOT, changes.restarted),
            (WITH_SYSTEM_PACKAGES, has_system_packages),
        ];
        let files = lists.into_iter().filter(|&(_, applies)| applies).flat_map(|(list, _)| list);
        Self { files: Paths::new(files), folders: Paths::new(FOLDERS) }
    }

    pub fn explains(&self, file: &FileChange) -> bool {
        let is_new_folder = (file.change, file.kind) == (Change::Added, FileKind::Folder);
        self.files.has(&file.path) || (is_new_folder && self.folders.has(&file.path))
    }
}
