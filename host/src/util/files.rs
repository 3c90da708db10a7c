//! Reads that cannot hang or exhaust memory, writes that are whole or absent, and locks.

use std::ffi::OsStr;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptionsExt as _};
use cap_tempfile::TempFile;
use rustix::fs::OFlags;

use crate::error::{Context, Help, Result};

/// Opening a pipe would otherwise wait for a writer.
const NO_WAIT: i32 = OFlags::NONBLOCK.bits().cast_signed();

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    read_regular(OpenOptions::new().read(true).custom_flags(NO_WAIT).open(path)?, limit)
}

/// The same under `dir`, which no link or `..` in `path` can leave.
pub fn read_in(dir: &Dir, path: impl AsRef<Path>, limit: u64) -> io::Result<Vec<u8>> {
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

/// Whether it is a device or a pipe, such as `/dev/stdout`.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| {
        // These lead to a regular file when the shell has redirected them.
        let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|name| path.starts_with(name));
        is_descriptor || !(it.is_file() || it.is_dir())
    })
}

/// Writes to where the user asked. A device or a pipe is not replaced.
pub fn write_output(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if !is_stream(path) {
        return write(path, bytes);
    }
    let stream = OpenOptions::new().append(true).open(path);
    explain(stream.and_then(|mut stream| stream.write_all(bytes.as_ref())), path)
}

/// Writes a file, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let attempt = || {
        let (folder, name) = split(path)?;
        std::fs::create_dir_all(folder)?;
        replace(&Dir::open_ambient_dir(folder, ambient_authority())?, name.as_ref(), bytes.as_ref())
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

/// The draft has no name until it is whole, so on Linux even SIGKILL leaves nothing of it.
fn replace(dir: &Dir, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (folder, name) = split(path)?;
    let folder = dir.open_dir(folder)?;
    let mut draft = TempFile::new(&folder)?;
    if let Some(old) = folder.symlink_metadata(name).ok().filter(|old| old.is_file()) {
        draft.as_file().set_permissions(old.permissions())?;
    }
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
pub async fn lock(path: &Path) -> Result<File> {
    let cannot = || format!("cannot lock `{}`", path.display());
    let file = File::create(path).or_no_verdict(cannot)?;
    let locked = tokio::task::spawn_blocking(move || file.lock().map(|()| file));
    locked.await.or_no_verdict(cannot)?.or_no_verdict(cannot)
}
