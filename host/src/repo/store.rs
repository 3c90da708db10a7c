//! Where a repository's bytes are: a folder that no read can leave, or a zip.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::archive::Archive;
use crate::error::{Context, Help, Result};
use crate::util::files::{read_capped, read_in};

/// An editor's texts by their paths. Each stands in for its file, which need not exist.
pub(crate) type Unsaved = BTreeMap<String, Arc<str>>;

pub(super) enum Store {
    Folder(Dir, Unsaved),
    Zip(Archive),
}

impl Store {
    pub(super) fn open(path: &Path, unsaved: Unsaved) -> Result<Self> {
        const NEXT_STEP: &str = "give a plugin's folder, or its zip";
        let cannot = || format!("cannot open `{}`", path.display());
        if path.metadata().or_usage(cannot).help(NEXT_STEP)?.is_file() {
            Archive::open(path).or_usage(cannot).help(NEXT_STEP).map(Self::Zip)
        } else {
            let dir = Dir::open_ambient_dir(path, ambient_authority());
            dir.or_usage(cannot).help(NEXT_STEP).map(|dir| Self::Folder(dir, unsaved))
        }
    }

    /// The names at the top, ignored or not, sorted.
    pub(super) fn root_names(&self) -> io::Result<Vec<String>> {
        let mut names: Vec<_> = match self {
            Self::Folder(dir, unsaved) => dir
                .entries()?
                .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
                .chain(unsaved.keys().filter(|path| !path.contains('/')).cloned().map(Ok))
                .collect::<io::Result<_>>()?,
            Self::Zip(archive) => archive.root_names(),
        };
        names.sort();
        names.dedup();
        Ok(names)
    }

    pub(super) fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self {
            Self::Folder(dir, unsaved) => match path.to_str().and_then(|it| unsaved.get(it)) {
                Some(text) => read_capped(text.as_bytes(), text.len() as u64, limit),
                None => read_in(dir, path, limit),
            },
            Self::Zip(archive) => archive.read(&path.to_string_lossy(), limit),
        }
    }

    pub(super) fn link_target(&self, path: &Path) -> io::Result<String> {
        const LONGEST_PATH: u64 = 4096;
        Ok(match self {
            Self::Folder(dir, _) => dir.read_link_contents(path)?.to_string_lossy().into(),
            Self::Zip(_) => String::from_utf8_lossy(&self.read(path, LONGEST_PATH)?).into(),
        })
    }
}
