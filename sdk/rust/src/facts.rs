//! What Agent Zero offers to plugins, release by release.

use std::collections::BTreeMap;

use crate::host::Host;
use crate::{Finding, Releases, TargetInfo};

/// a0kit sets this key of the settings when nobody has named the target.
pub(crate) const ASSUMED_SETTING: &str = "a0kit:a0-assumed";

/// A name that A0 offers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub name: String,
    /// Depends on the kind. A name whose detail changed between releases is several facts.
    pub detail: String,
    /// Whether the A0 that the plugin is judged against has it.
    pub on_target: bool,
    /// The known releases that have it.
    pub releases: Releases,
}

/// The facts of the target A0 and of every release that the bundle knows.
#[derive(Clone, Copy)]
pub struct A0<'a> {
    pub(crate) host: &'a dyn Host,
}

impl A0<'_> {
    /// The known releases, oldest first.
    pub fn releases(self) -> Vec<String> {
        self.host.releases()
    }

    /// The names of the releases in a set such as [`Fact::releases`].
    pub fn release_names(self, set: impl Into<Releases>) -> Vec<String> {
        let (set, numbered) = (set.into(), self.releases().into_iter().zip(0..));
        numbered.filter(|&(_, index)| set.contains(index)).map(|(name, _)| name).collect()
    }

    /// Such a set in words, as in `1.9 to 1.12, 2.6`. None when it is empty.
    pub fn releases_in_words(self, set: impl Into<Releases>) -> Option<String> {
        let (set, numbered) = (set.into(), Vec::from_iter(self.releases().into_iter().zip(0..)));
        let runs = numbered.split(|&(_, index)| !set.contains(index)).filter_map(|run| match run {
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

    /// Whether the user chose the target, by its release, its source or its image. Otherwise it
    /// is merely the newest release that the bundle knows.
    pub fn is_named(self) -> bool {
        self.host.setting(ASSUMED_SETTING).is_none()
    }

    /// Lowers a finding about a name that the target's facts lack, if the user's A0 may have it all
    /// the same. `releases` are the known releases that have the name, as in [`Fact::releases`].
    /// Do not call it for an evident typo.
    pub fn lower_if_maybe_new(self, finding: Finding, releases: impl Into<Releases>) -> Finding {
        let (target, known, releases) = (self.target(), self.releases(), releases.into());
        let newest = known.len().saturating_sub(1);
        let was_removed = !releases.is_empty() && !releases.contains(newest);
        let release = target.release.unwrap_or_default();
        match () {
            _ if was_removed || finding.lowered.is_some() => finding,
            _ if !target.exact => finding.lower(format!(
                "the facts of A0 {release} are not known; `--image` or `--a0-source` reads them"
            )),
            _ if self.is_named() => finding,
            _ => finding.lower(format!(
                "an A0 after {release} may have it; to be sure, name yours with `--a0-version`, \
                 `--image` or `--a0-source`"
            )),
        }
    }

    /// The known releases on which the plugin does not load, each with the reason. Only a rule with
    /// the attribute [`crate::live::AFTER_EVERYTHING`] sees them, since the others find them out.
    pub fn excluded_releases(self) -> BTreeMap<String, String> {
        let json = self.host.setting("a0kit:a0-excluded").unwrap_or_default();
        serde_json::from_str(&json).unwrap_or_default()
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
    pub fn needs_releases(self, set: impl Into<Releases>, reason: &str, path: &str, offset: usize) {
        self.host.needs_releases(&self.release_names(set), reason, path, offset);
    }
}
