//! Which A0s something works on.

use std::ops::{BitAnd, BitOr};

use a0kit_sdk::{A0, Fact, Finding, Releases};

/// A set of A0s. The target is held apart, because it may be a fork or an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    pub on_target: bool,
    releases: Releases,
}

impl Support {
    pub const ALL: Self = Self { on_target: true, releases: Releases::ALL };
    pub const NONE: Self = Self { on_target: false, releases: Releases::NONE };

    /// The A0s that have any of these facts.
    pub fn of<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Self {
        let each =
            facts.into_iter().map(|it| Self { on_target: it.on_target, releases: it.releases });
        each.fold(Self::NONE, Self::bitor)
    }

    /// These A0s, less those in `other`.
    pub fn without(self, other: Self) -> Self {
        Self {
            on_target: self.on_target && !other.on_target,
            releases: self.releases & !other.releases,
        }
    }

    pub fn is_everywhere(self, a0: A0) -> bool {
        self.on_target && self.releases.has_first(a0.releases().len())
    }

    /// Narrows the plugin's range of releases to these. What works nowhere is a fault instead.
    pub fn bound(self, a0: A0, reason: impl FnOnce() -> String, path: &str, offset: usize) {
        if !self.releases.is_empty() && !(Self { on_target: true, ..self }).is_everywhere(a0) {
            self.require(a0, &reason(), path, offset);
        }
    }

    /// The same for something without which the plugin loads nowhere.
    pub fn require(self, a0: A0, reason: &str, path: &str, offset: usize) {
        a0.needs_releases(self.releases, reason, path, offset);
    }

    /// Lowers a finding about a name with this support, if the user's A0 may have it after all.
    pub fn lower_if_maybe_new(self, a0: A0, finding: Finding) -> Finding {
        a0.lower_if_maybe_new(finding, self.releases)
    }

    /// The known releases in words, such as `1.9 to 1.12, 2.6`. None when there is none.
    pub fn in_words(self, a0: A0) -> Option<String> {
        a0.releases_in_words(self.releases)
    }
}

impl BitOr for Support {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            on_target: self.on_target | other.on_target,
            releases: self.releases | other.releases,
        }
    }
}

impl BitAnd for Support {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self {
            on_target: self.on_target & other.on_target,
            releases: self.releases & other.releases,
        }
    }
}

/// The target as a message names it, such as `A0 2.6`.
pub fn target(a0: A0) -> String {
    a0.target().release.map_or_else(|| "this A0".to_owned(), |release| format!("A0 {release}"))
}

/// The names of one kind of fact that the target has.
pub fn names_on_target(a0: A0, kind: &str, prefix: &str) -> Vec<String> {
    a0.search(kind, prefix)
        .into_iter()
        .filter(|fact| fact.on_target)
        .map(|fact| fact.name)
        .collect()
}

/// Lowers a finding that a change in an A0 newer than the facts could explain.
pub fn lower_if_facts_are_inexact(a0: A0, finding: Finding) -> Finding {
    if a0.target().exact || finding.lowered.is_some() {
        return finding;
    }
    finding.lower(format!("the facts of {} are not known; `--a0-source` reads them", target(a0)))
}
