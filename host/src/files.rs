//! Reads that cannot hang or exhaust memory, and writes that are whole or absent.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process;
use std::sync::atomic::{AtomicU64, Ordering};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use rustix::fs::OFlags;

use crate::error::{Context, Help, Result};

/// Opening a pipe would otherwise wait for a writer.
pub(crate) const NO_WAIT: i32 = OFlags::NONBLOCK.bits().cast_signed();

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    read_regular(OpenOptions::new().read(true).custom_flags(NO_WAIT).open(path)?, limit)
}

pub(crate) fn read_regular(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_capped(file, metadata.len(), limit)
}

/// `size` is only a claim: a file may grow, and an archive may lie.
pub(crate) fn read_capped(reader: impl Read, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || {
        let message = format!("it is larger than the limit of {limit} bytes");
        io::Error::new(io::ErrorKind::FileTooLarge, message)
    };
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize + 1)?;
    reader.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Writes a file that the user named, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let attempt = || {
        let name = path.file_name().ok_or_else(|| io::Error::other("it names no file"))?;
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let parent = parent.unwrap_or(Path::new("."));
        std::fs::create_dir_all(parent)?;
        replace(&Dir::open_ambient_dir(parent, ambient_authority())?, name.as_ref(), bytes.as_ref())
    };
    explain(attempt(), path)
}

/// Writes a file under `dir`, which no link or `..` in `path` can leave.
pub fn write_in(dir: &Dir, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    let made = path.parent().map_or(Ok(()), |parent| dir.create_dir_all(parent));
    explain(made.and_then(|()| replace(dir, path, bytes.as_ref())), path)
}

fn explain(written: io::Result<()>, path: &Path) -> Result<()> {
    written
        .or_no_verdict(|| format!("cannot write `{}`", path.display()))
        .help("check the folder's permissions and the free space")
}

fn replace(dir: &Dir, path: &Path, bytes: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = path.with_file_name(format!(".a0kit-{}-{number}.tmp", process::id()));
    let mut file =
        dir.open_with(&draft, cap_std::fs::OpenOptions::new().write(true).create_new(true))?;
    let mut finish = || {
        if let Some(old) = dir.symlink_metadata(path).ok().filter(|old| old.is_file()) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_data()?;
        dir.rename(&draft, dir, path)
    };
    finish().inspect_err(|_| drop(dir.remove_file(&draft)))
}
