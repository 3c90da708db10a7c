//! The file that a command writes its result to, such as the one that `--output` names.

use std::path::{Path, PathBuf};

use super::files;
use crate::error::{Error, Result};

/// No result of a0kit's is larger.
const RESULT_BYTES: u64 = 1 << 30;

/// These lead to a regular file when the shell has redirected them.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

const NEXT_STEP: &str = "write to another path, or delete this one if you no longer need it";

/// A place where a write loses nothing of the user's.
pub(crate) struct Destination {
    path: PathBuf,
    is_stream: bool,
}

impl Destination {
    /// Refuses a file with content, unless `is_earlier` takes that for an earlier result of the
    /// same kind. `kind` names such a result, as in "a bundle". A link is followed.
    pub(crate) fn new(
        path: &Path,
        kind: &str,
        is_earlier: impl FnOnce(Vec<u8>) -> bool,
    ) -> Result<Self> {
        if path.symlink_metadata().is_err() {
            return Ok(Self { path: path.into(), is_stream: false });
        }
        let is_special = path.metadata().is_ok_and(|it| !(it.is_file() || it.is_dir()));
        if is_special || DESCRIPTORS.iter().any(|it| path.starts_with(it)) {
            return Ok(Self { path: path.into(), is_stream: true });
        }
        let is_spare = |old: Vec<u8>| old.is_empty() || is_earlier(old);
        let may_replace = files::read(path, RESULT_BYTES).is_ok_and(is_spare);
        match path.canonicalize() {
            Ok(real) if may_replace => Ok(Self {
                path: if path.is_symlink() { real } else { path.into() },
                is_stream: false,
            }),
            _ => {
                let message = format!(
                    "`{}` exists and is not {kind}, so a0kit does not replace it",
                    path.display()
                );
                Err(Error::usage(message).help(NEXT_STEP))
            }
        }
    }

    /// A file is written whole or not at all.
    pub(crate) fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        match self.is_stream {
            true => files::append(&self.path, bytes.as_ref()),
            false => files::write(&self.path, bytes),
        }
    }
}
