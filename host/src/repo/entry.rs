//! One file of a repository.

use std::path::PathBuf;

/// The file that makes a folder a plugin.
pub const MANIFEST: &str = "plugin.yaml";

/// Anything but a folder.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: String,
    pub kind: Kind,
    pub size: u64,
    pub executable: bool,
    /// Whether it is part of the plugin, and not of the repository's scaffolding.
    pub ships: bool,
    /// The real path, when `path` can only approximate it.
    pub(super) not_utf8: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Link,
    Submodule,
    /// A pipe, a socket or a device.
    Special,
}
