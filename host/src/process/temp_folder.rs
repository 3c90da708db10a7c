//! A temporary folder.

use std::env;
use std::path::Path;

use tempfile::TempDir;

use super::{Cleanup, CleanupGuard};
use crate::error::{Context, Help, Result};

pub(crate) struct TempFolder {
    folder: TempDir,
    _guard: CleanupGuard,
}

impl TempFolder {
    pub(crate) fn new() -> Result<Self> {
        Self::inside(&env::temp_dir()).help("set TMPDIR to a folder that you can write to")
    }

    pub(crate) fn inside(parent: &Path) -> Result<Self> {
        let attempt = || {
            let folder = TempDir::with_prefix_in("a0kit-", parent)?;
            let cleanup = Cleanup { folder: Some(folder.path()), ..Cleanup::default() };
            CleanupGuard::spawn(cleanup).map(|guard| Self { folder, _guard: guard })
        };
        attempt().or_no_verdict(|| format!("cannot make a folder in `{}`", parent.display()))
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl AsRef<Path> for TempFolder {
    fn as_ref(&self) -> &Path {
        self.path()
    }
}
