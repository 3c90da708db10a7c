//! Finds and starts programs.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::{env, io};

use tokio::process::{Child, Command};

use super::{Cleanup, CleanupGuard, Permit};

/// Starts a program in a process group of its own. Dropping the guard ends the group, and does
/// what else `cleanup` names.
pub(crate) fn spawn(
    command: &mut Command,
    _: Permit,
    cleanup: Cleanup<'_>,
) -> io::Result<(Child, CleanupGuard)> {
    #[expect(clippy::disallowed_methods, reason = "this is the function to use in its place")]
    let child = command.process_group(0).kill_on_drop(true).spawn()?;
    let guard = CleanupGuard::spawn(Cleanup { group: child.id(), ..cleanup })?;
    Ok((child, guard))
}

/// The first of these programs that is on `PATH`. A name with a `/` is taken as a path.
pub(crate) fn find_program<S: AsRef<OsStr>>(names: &[S]) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry would run a program of the repository.
    let path = env::join_paths(env::split_paths(&path).filter(|it| it.is_absolute())).ok()?;
    let here = env::current_dir().ok()?;
    names.iter().find_map(|name| which::which_in(name, Some(&path), &here).ok())
}
