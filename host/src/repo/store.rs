//! Where a repository's bytes are: a folder that no read can leave, or a zip.

use std::io;
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::archive::Archive;
use crate::error::{Context, Help, Result};
use crate::util::files::read_in;

pub(super) enum Store {
    Folder(Dir),
    Zip(Archive),
}

impl Store {
    pub(super) fn open(path: &Path) -> Result<Self> {
        const NEXT_STEP: &str = "give a plugin's folder, or its zip";
        let cannot = || format!("cannot open `{}`", path.display());
        if path.metadata().or_usage(cannot).help(NEXT_STEP)?.is_file() {
            Archive::open(path).or_usage(cannot).help(NEXT_STEP).map(Self::Zip)
        } else {
            let dir = Dir::open_ambient_dir(path, ambient_authority());
            dir.or_usage(cannot).help(NEXT_STEP).map(Self::Folder)
        }
    }

    /// The names at the top, ignored or not, sorted.
    pub(super) fn root_names(&self) -> io::Result<Vec<String>> {
        let mut names: Vec<_> = match self {
            Self::Folder(dir) => dir
                .entries()?
                .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
                .collect::<io::Result<_>>()?,
            Self::Zip(archive) => archive.root_names(),
        };
        names.sort();
        Ok(names)
    }

    pub(super) fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self {
            Self::Folder(dir) => read_in(dir, path, limit),
            Self::Zip(archive) => archive.read(&path.to_string_lossy(), limit),
        }
    }

    pub(super) fn link_target(&self, path: &Path) -> io::Result<String> {
        const LONGEST_PATH: u64 = 4096;
        Ok(match self {
            Self::Folder(dir) => dir.read_link_contents(path)?.to_string_lossy().into(),
            Self::Zip(_) => String::from_utf8_lossy(&self.read(path, LONGEST_PATH)?).into(),
        })
    }
}
