//! How large and how deep a file may be.

use a0kit_sdk::Repo;
use serde::Deserialize;

/// No setting raises the depth past this, because those who walk or drop the tree recurse.
const GREATEST_DEPTH: u64 = 512;

/// The part of the setting `limits` that is about YAML.
#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub(super) yaml_bytes: u64,
    pub(super) yaml_depth: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { yaml_bytes: 1 << 20, yaml_depth: 128 }
    }
}

impl Limits {
    pub fn of(repo: &Repo) -> Self {
        let limits: Self = repo.setting("limits").ok().flatten().unwrap_or_default();
        Self { yaml_depth: limits.yaml_depth.min(GREATEST_DEPTH), ..limits }
    }
}
