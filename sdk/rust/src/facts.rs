//! What Agent Zero offers to plugins, release by release.

use crate::host::Host;
use crate::{Fact, TargetInfo};

/// The facts of the target A0 and of every release that the bundle knows.
#[derive(Clone, Copy)]
pub struct A0<'a> {
    pub(crate) host: &'a dyn Host,
}

impl A0<'_> {
    /// The known releases, oldest first. Bit `n` of [`Fact::releases`] stands for the `n`th.
    pub fn releases(self) -> Vec<String> {
        self.host.releases()
    }

    /// The names of the releases in a bit set such as [`Fact::releases`].
    pub fn release_names(self, set: u64) -> Vec<String> {
        let numbered = self.releases().into_iter().zip(0..u64::BITS);
        numbered.filter(|(_, bit)| set >> bit & 1 == 1).map(|(name, _)| name).collect()
    }

    /// Such a set in words, as in `1.9 to 1.12, 2.6`. None when it is empty.
    pub fn releases_in_words(self, set: u64) -> Option<String> {
        let numbered: Vec<_> = self.releases().into_iter().zip(0..u64::BITS).collect();
        let runs = numbered.split(|(_, bit)| set >> bit & 1 == 0).filter_map(|run| match run {
            [] => None,
            [(only, _)] => Some(only.clone()),
            [(first, _), .., (last, _)] => Some(format!("{first} to {last}")),
        });
        Some(runs.collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
    }

    /// The A0 that the plugin is judged against.
    pub fn target(self) -> TargetInfo {
        self.host.target()
    }

    /// The facts with exactly this name.
    pub fn lookup(self, kind: &str, name: &str) -> Vec<Fact> {
        self.host.lookup(kind, name)
    }

    /// The facts whose name starts with `prefix`.
    pub fn search(self, kind: &str, prefix: &str) -> Vec<Fact> {
        self.host.search(kind, prefix)
    }

    /// States that the plugin works only on the releases in `set`, because of what stands at
    /// `offset` in `path`. It feeds the report's release range and is no fault by itself.
    pub fn needs_releases(self, set: u64, reason: &str, path: &str, offset: usize) {
        self.host.needs_releases(&self.release_names(set), reason, path, offset);
    }
}
