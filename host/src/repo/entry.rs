//! One file of a repository.

use std::io;
use std::path::{Path, PathBuf};

use a0kit_text::NotUtf8;
use cap_std::fs::{DirEntry, MetadataExt};

/// The file that makes a folder a plugin.
pub(crate) const MANIFEST: &str = "plugin.yaml";

/// Anything but a folder.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub path: String,
    pub kind: Kind,
    pub size: u64,
    pub executable: bool,
    /// Whether it is part of the plugin, and not of the repository's scaffolding.
    pub ships: bool,
    /// Whether Git ignores it, so that it is listed only as an output of the build.
    pub is_output: bool,
    /// Whether Git's index has it. None if that has no file of this folder.
    pub is_tracked: Option<bool>,
    /// Whether `path` leads to it through a symbolic link.
    pub is_linked: bool,
    /// Where it really is, if that is behind a link or not UTF-8.
    pub(super) location: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Link,
    Submodule,
    /// A pipe, a socket or a device.
    Special,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("it does not exist")]
    NotFound,
    #[error("it is a symbolic link to `{0}`")]
    Link(String),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than the limit of {0} bytes")]
    TooLarge(u64),
    #[error("it is not UTF-8 at line {}, column {}", .0.line, .0.column)]
    NotUtf8(NotUtf8),
    #[error(transparent)]
    Other(#[from] io::Error),
}

impl Entry {
    pub(super) fn new(path: String, kind: Kind, size: u64, executable: bool) -> Self {
        let (ships, is_output, is_tracked, is_linked, location) = Default::default();
        Self { path, kind, size, executable, ships, is_output, is_tracked, is_linked, location }
    }

    /// None for a file that an editor removed since its folder was listed.
    pub(super) fn of(item: &DirEntry, location: PathBuf) -> io::Result<Option<Self>> {
        let metadata = match item.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other?,
        };
        let kind = match metadata.file_type() {
            kind if kind.is_file() => Kind::File,
            kind if kind.is_symlink() => Kind::Link,
            _ => Kind::Special,
        };
        let executable = kind == Kind::File && metadata.mode() & 0o100 != 0;
        let entry = Self::new(location.to_string_lossy().into(), kind, metadata.len(), executable);
        Ok(Some(Self { location: location.to_str().is_none().then_some(location), ..entry }))
    }

    pub(super) fn location(&self) -> &Path {
        self.location.as_deref().unwrap_or(self.path.as_ref())
    }
}
