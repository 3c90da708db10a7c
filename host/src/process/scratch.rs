//! A temporary folder.

use std::env;
use std::path::Path;

use tempfile::TempDir;

use super::{Chores, Janitor};
use crate::error::{Context, Help, Result};

pub struct Scratch {
    folder: TempDir,
    _janitor: Janitor,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::inside(&env::temp_dir()).help("set TMPDIR to a folder that you can write to")
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        let attempt = || {
            let folder = TempDir::with_prefix_in("a0kit-", parent)?;
            let chores = Chores { folder: Some(folder.path()), ..Chores::default() };
            Janitor::hire(chores).map(|janitor| Self { folder, _janitor: janitor })
        };
        attempt().or_no_verdict(|| format!("cannot make a folder in `{}`", parent.display()))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl AsRef<Path> for Scratch {
    fn as_ref(&self) -> &Path {
        self.path()
    }
}
