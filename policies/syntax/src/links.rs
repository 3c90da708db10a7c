//! Symbolic links, which a0kit lists and does not follow.

use a0kit_sdk::{Kind, ReadError, Repo};

use crate::paths;

/// The file that a link at `path` leads to inside the repository, as from `CLAUDE.md` to
/// `AGENTS.md`. Any other path stays as it is.
pub fn through_link(repo: &Repo, path: &str) -> String {
    let is_link = repo.entry(path).is_some_and(|entry| entry.kind == Kind::Link);
    let target = match is_link.then(|| repo.bytes(path)) {
        Some(Err(ReadError::Link(target))) if !target.starts_with('/') => {
            paths::join(paths::parent(path), &target)
        }
        _ => None,
    };
    target.filter(|target| repo.exists(target)).unwrap_or_else(|| path.to_owned())
}
