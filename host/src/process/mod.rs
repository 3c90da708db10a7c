//! Other programs, and temporary folders. Neither outlives a0kit, even when it is killed.

mod janitor;
mod scratch;
mod tool;

use std::env;
use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub use janitor::{Chores, Janitor, Mark};
pub use scratch::Scratch;
pub use tool::Tool;

/// The first of these programs that is on `PATH`. A name with a `/` is taken as it is.
pub fn find_program<S: AsRef<OsStr>>(names: &[S]) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry would run a program of the repository.
    let folders: Vec<_> = env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
    let places = |name: &Path| match name.components().count() {
        1 => folders.iter().map(|folder| folder.join(name)).collect(),
        _ => Vec::from_iter(std::path::absolute(name)),
    };
    names.iter().flat_map(|name| places(name.as_ref().as_ref())).find(|place| {
        place.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    })
}
