//! The changes in the container that A0 makes by itself, which are no residue of a plugin.

use a0_files::written::{AT_BOOT, FILES, FOLDERS, WITH_SYSTEM_PACKAGES};
use a0kit_sdk::live::snapshots::{Change, ContainerChanges, FileChange, FileKind};

use super::globs::Globs;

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

pub struct ExpectedChanges {
    files: Globs,
    folders: Globs,
}

impl ExpectedChanges {
    pub fn of(changes: &ContainerChanges) -> Self {
        let has_system_packages = changes.packages.iter().any(|it| it.ecosystem == "system");
        let lists = [
            (FILES, true),
            (AT_BOOT, changes.restarted),
            (WITH_SYSTEM_PACKAGES, has_system_packages),
        ];
        let files = lists.into_iter().filter(|&(_, applies)| applies).flat_map(|(list, _)| list);
        Self { files: Globs::new(files), folders: Globs::new(FOLDERS) }
    }

    pub fn contains(&self, file: &FileChange) -> bool {
        let is_new_folder = (file.change, file.kind) == (Change::Added, FileKind::Folder);
        self.files.matches(&file.path) || (is_new_folder && self.folders.matches(&file.path))
    }
}
