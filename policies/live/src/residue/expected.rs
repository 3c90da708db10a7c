//! The changes in the container that A0 makes by itself, which are no residue of a plugin.

use a0_files::written::{AT_BOOT, FILES, FOLDERS, HISTORY, LOCKS, SETTINGS, WITH_SYSTEM_PACKAGES};
use a0kit_sdk::live::snapshots::{Change, ContainerChanges, FileChange, FileKind};

use super::globs::Globs;

/// How the commands start that A0 runs in the background.
pub const COMMANDS: &[&str] = &[
    "/usr/lib/apt/methods/",
    "/usr/lib/git-core/git",
    "apt-get update",
    "git cat-file",
    "git describe",
    "git ls-remote",
];

/// The files that are excused as a whole.
pub struct ExpectedChanges {
    files: Globs,
    history: Globs,
    locks: Globs,
    folders: Globs,
    at_boot: Globs,
}

impl ExpectedChanges {
    pub fn of(changes: &ContainerChanges) -> Self {
        let has_system_packages = changes.packages.iter().any(|it| it.ecosystem == "system");
        let with_packages = WITH_SYSTEM_PACKAGES.iter().filter(|_| has_system_packages);
        Self {
            files: Globs::new(FILES.iter().chain(with_packages)),
            history: Globs::new(HISTORY.iter().chain(&[SETTINGS])),
            locks: Globs::new(LOCKS),
            folders: Globs::new(FOLDERS),
            at_boot: Globs::new(AT_BOOT.iter().filter(|_| changes.restarted)),
        }
    }

    pub fn contains(&self, FileChange { path, change, kind, after, .. }: &FileChange) -> bool {
        let is_empty = *kind == FileKind::File && after.as_deref().is_none_or(str::is_empty);
        let is_usual = match change {
            Change::Added if *kind == FileKind::Folder => self.folders.matches(path),
            Change::Added => is_empty && self.locks.matches(path),
            Change::Changed | Change::Gone => self.at_boot.matches(path),
        };
        is_usual
            || self.files.matches(path)
            || (*change != Change::Gone && self.history.matches(path))
    }
}
