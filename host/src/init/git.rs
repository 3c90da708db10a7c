//! Runs the author's own `git`, which knows about includes, work trees and user settings.

use std::process::{Command, Stdio};

use crate::repo::Repo;

/// None unless the repository is the top of a checkout and Git succeeds.
pub(super) fn output(repo: &Repo, args: &[&str]) -> Option<String> {
    repo.dir().ok().filter(|dir| dir.exists(".git"))?;
    let mut git = Command::new("git");
    let output = git.args(args).current_dir(&repo.path).stdin(Stdio::null()).output().ok()?;
    let answer = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    Some(answer.trim_end_matches('\n').to_owned())
}
