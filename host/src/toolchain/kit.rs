//! The SDKs, the WIT and the scaffolds, embedded from `kit/`.

use std::path::Path;
use std::{fs, io};

use crate::error::{Context, Result};
use crate::util::digest::Digest;
use crate::util::files;

/// Paths and contents, sorted.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/kit.rs"));

/// The files in `folder`, by their paths inside it.
pub(super) fn files(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().filter_map(move |&(path, content)| {
        Some((path.strip_prefix(folder)?.strip_prefix('/')?, content))
    })
}

pub(super) fn unpack(folder: &str, into: &Path) -> Result<()> {
    files(folder).try_for_each(|(path, content)| files::write(&into.join(path), content))
}

/// Changes with any of these files or folders, and with a0kit's version.
pub(super) fn digest(prefixes: &[&str]) -> Digest {
    let chosen = FILES.iter().filter(|(path, _)| prefixes.iter().any(|it| path.starts_with(it)));
    let parts = chosen.flat_map(|(path, content)| [path.as_bytes(), content]);
    Digest::of_parts(parts.chain([env!("CARGO_PKG_VERSION").as_bytes()]))
}

/// Removes a folder that a0kit made, if it is there.
pub(super) fn clear(dir: &Path) -> Result<()> {
    match fs::remove_dir_all(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.or_no_verdict(|| format!("cannot clear `{}`", dir.display())),
    }
}
