//! The files that ship in the zip, and that a clone of the repository would lack.

use std::collections::BTreeSet;

use a0kit_sdk::Repo;
use serde::Deserialize;

/// By their paths in the repository.
#[derive(Default, Deserialize)]
pub struct NotInGit {
    /// Outputs of the build, which Git ignores.
    pub built: BTreeSet<String>,
    /// Those that Git does not track yet. Empty for a folder in which it tracks nothing.
    pub uncommitted: BTreeSet<String>,
}

impl NotInGit {
    pub fn load(repo: &Repo) -> Self {
        repo.setting("a0kit:not-in-git").ok().flatten().unwrap_or_default()
    }
}
