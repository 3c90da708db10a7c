//! What generated text takes from the plugin's manifest.

use serde::Deserialize;

use crate::repo::{MANIFEST, Repo};

#[derive(Default, Deserialize)]
pub(super) struct Manifest {
    pub title: Option<String>,
    pub license: Option<String>,
    pub homepage: Option<String>,
}

impl Manifest {
    /// Empty if the manifest cannot be read, which is for the rules to report.
    pub(super) fn of(repo: &Repo) -> Self {
        let read = || repo.document(&repo.plugin_path(MANIFEST)?).ok()??.parse_loosely().ok();
        read().unwrap_or_default()
    }
}
