//! How the rules of two bundles differ.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use strum::VariantArray;

use super::Bundle;
use crate::rule::{Level, Profile, Rule};
use crate::util::digest::Digest;

#[derive(Debug, Serialize)]
pub(crate) struct RuleChange {
    pub rule: String,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Debug, Serialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub(crate) enum Change {
    Added {
        levels: BTreeMap<Profile, Level>,
    },
    Removed,
    Level {
        profile: Profile,
        from: Level,
        to: Level,
    },
    Mandatory {
        to: bool,
    },
    /// Its summary, explanation or examples.
    Manual,
    /// Its component, which it may share with other rules. Only a run shows whether that matters.
    Code,
}

/// Sorted by rule id.
pub(crate) fn rule_changes(old: &Bundle, new: &Bundle) -> Vec<RuleChange> {
    let (old, new) = (by_id(old), by_id(new));
    let ids: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let of_rule = |id: &&str| {
        let changes = match (old.get(id), new.get(id)) {
            (Some(old), Some(new)) => between(*old, *new),
            (None, Some((rule, _))) => vec![Change::Added { levels: levels(rule).collect() }],
            _ => vec![Change::Removed],
        };
        let rule = (*id).to_owned();
        changes.into_iter().map(move |change| RuleChange { rule: rule.clone(), change })
    };
    ids.into_iter().flat_map(of_rule).collect()
}

fn by_id(bundle: &Bundle) -> BTreeMap<&str, (&Rule, Digest)> {
    let components = bundle.manifest.components.iter();
    components.flat_map(|it| it.rules.iter().map(|rule| (&*rule.id, (rule, it.digest)))).collect()
}

fn levels(rule: &Rule) -> impl Iterator<Item = (Profile, Level)> {
    Profile::VARIANTS.iter().map(|&profile| (profile, rule.level(profile)))
}

fn between((old, old_code): (&Rule, Digest), (new, new_code): (&Rule, Digest)) -> Vec<Change> {
    let moved = levels(old).zip(levels(new)).filter(|(old, new)| old != new);
    let mut changes: Vec<_> =
        moved.map(|((profile, from), (_, to))| Change::Level { profile, from, to }).collect();
    if old.is_mandatory() != new.is_mandatory() {
        changes.push(Change::Mandatory { to: new.is_mandatory() });
    }
    let (levels, attributes) = (old.levels.clone(), old.attributes.clone());
    if *old != (Rule { levels, attributes, ..new.clone() }) {
        changes.push(Change::Manual);
    }
    if old_code != new_code {
        changes.push(Change::Code);
    }
    changes
}
