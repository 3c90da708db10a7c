//! Reads that cannot hang or exhaust memory, writes that are whole or absent, and locks.

use std::ffi::OsStr;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt, fchown};
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, MetadataExt, OpenOptionsExt as _};
use cap_tempfile::TempFile;
use rustix::fs::{OFlags, flistxattr_query};

use super::text::saved_like;
use crate::error::{Context, Help, Result};

/// Opening a pipe would otherwise wait for a writer.
const NO_WAIT: i32 = OFlags::NONBLOCK.bits().cast_signed();

/// Reads a regular file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    read_regular(OpenOptions::new().read(true).custom_flags(NO_WAIT).open(path)?, limit)
}

/// The same under `dir`, which no link or `..` in `path` can leave.
pub(crate) fn read_in(dir: &Dir, path: impl AsRef<Path>, limit: u64) -> io::Result<Vec<u8>> {
    let mut options = cap_std::fs::OpenOptions::new();
    read_regular(dir.open_with(path, options.read(true).custom_flags(NO_WAIT))?.into_std(), limit)
}

fn read_regular(file: File, limit: u64) -> io::Result<Vec<u8>> {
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

/// Writes into a device or a pipe, which cannot be replaced.
pub(super) fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    let stream = OpenOptions::new().append(true).open(path);
    explain(stream.and_then(|mut stream| stream.write_all(bytes)), path)
}

/// Writes a file, making its folder if need be.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let attempt = || {
        let (folder, name) = split(path)?;
        std::fs::create_dir_all(folder)?;
        replace(&Dir::open_ambient_dir(folder, ambient_authority())?, name.as_ref(), bytes.as_ref())
    };
    explain(attempt(), path)
}

/// Writes a file under `dir`, which no link or `..` in `path` can leave.
pub(crate) fn write_in(dir: &Dir, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    let made = path.parent().map_or(Ok(()), |parent| dir.create_dir_all(parent));
    explain(made.and_then(|()| replace(dir, path, bytes.as_ref())), path)
}

/// Edits a user's file under `dir`, or makes it. Only its content changes: the owner, the group,
/// the mode, the access list and all links to it stay.
pub(crate) fn rewrite_in(dir: &Dir, path: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
    if dir.symlink_metadata(path).is_err() {
        return write_in(dir, path, bytes);
    }
    let real = dir.canonicalize(path);
    explain(real.and_then(|real| rewrite(dir, &real, bytes.as_ref())), path.as_ref())
}

/// The same for a whole new text, which keeps the file's byte order mark and line ends.
pub(crate) fn rewrite_text_in(dir: &Dir, path: &str, text: &str) -> Result<()> {
    let old = read_in(dir, path, u64::MAX).unwrap_or_default();
    rewrite_in(dir, path, saved_like(&old, text))
}

fn explain(written: io::Result<()>, path: &Path) -> Result<()> {
    written
        .or_no_verdict(|| format!("cannot write `{}`", path.display()))
        .help("check the folder's permissions and the free space")
}

/// The draft has no name until it is whole, so on Linux even SIGKILL leaves nothing of it.
fn replace(dir: &Dir, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (folder, name) = split(path)?;
    let folder = dir.open_dir(folder)?;
    let draft = TempFile::new(&folder)?;
    if let Some(old) = folder.symlink_metadata(name).ok().filter(|old| old.is_file()) {
        inherit(&draft, &old)?;
    }
    commit(draft, name, bytes)
}

/// Replaces the file if a new one can be just like it, and else writes into it.
fn rewrite(dir: &Dir, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (folder, name) = split(path)?;
    let folder = dir.open_dir(folder)?;
    let (old, draft) = (folder.open(name)?, TempFile::new(&folder)?);
    let metadata = old.metadata()?;
    let is_alike = metadata.nlink() == 1
        && inherit(&draft, &metadata)?
        && flistxattr_query(&old) == flistxattr_query(draft.as_file());
    if is_alike {
        return commit(draft, name, bytes);
    }
    let file = folder.open_with(name, cap_std::fs::OpenOptions::new().write(true))?.into_std();
    // The file grows first, so that a full disk stops the write before any old byte is gone.
    let (head, tail) = bytes.split_at(bytes.len().min(metadata.len() as usize));
    file.write_all_at(tail, metadata.len()).inspect_err(|_| drop(file.set_len(metadata.len())))?;
    file.write_all_at(head, 0)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_data()
}

/// Gives the draft the mode of the old file. True if it could get the owner and the group too.
fn inherit(draft: &TempFile<'_>, old: &Metadata) -> io::Result<bool> {
    let has_owner = fchown(draft.as_file(), Some(old.uid()), Some(old.gid())).is_ok();
    draft.as_file().set_permissions(old.permissions()).map(|()| has_owner)
}

fn commit(mut draft: TempFile<'_>, name: &OsStr, bytes: &[u8]) -> io::Result<()> {
    draft.write_all(bytes)?;
    draft.as_file().sync_data()?;
    draft.replace(name)
}

fn split(path: &Path) -> io::Result<(&Path, &OsStr)> {
    let name = path.file_name().ok_or_else(|| io::Error::other("it names no file"))?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    Ok((folder.unwrap_or(Path::new(".")), name))
}

/// Waits until no other a0kit, or task of this one, holds the file.
pub(crate) async fn lock(path: &Path) -> Result<File> {
    let cannot = || format!("cannot lock `{}`", path.display());
    let file = File::create(path).or_no_verdict(cannot)?;
    let locked = tokio::task::spawn_blocking(move || file.lock().map(|()| file));
    locked.await.or_no_verdict(cannot)?.or_no_verdict(cannot)
}
