//! `bundle.json`: what a bundle holds, so that listing and explaining its rules runs no guest.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde::{Deserialize, Serialize};

use super::conventions::Conventions;
use crate::error::{Context, Error, Help, Result};
use crate::rule::{Grant, Rule, World};
use crate::stage::{self, CHECK};
use crate::util::digest::Digest;
use crate::wasm::shape::{self, Contract};

pub(super) const FILE: &str = "bundle.json";
pub(super) const FACTS_FILE: &str = "facts.tsv";
pub(super) const FORMAT: u32 = 1;

pub(super) const PACK_AGAIN: &str = "get it again, or make it with `a0kit bundle pack`";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u32,
    pub name: String,
    pub version: Version,
    #[serde(default)]
    pub description: String,
    pub contract: Contract,
    pub components: Vec<Component>,
    /// Of `facts.tsv`, if the bundle has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<Digest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conventions: Option<Conventions>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Component {
    pub name: String,
    pub digest: Digest,
    pub world: World,
    /// What it asks to reach.
    pub grants: BTreeSet<Grant>,
    /// Whether it may define scenario steps.
    pub steps: bool,
    pub rules: Vec<Rule>,
}

impl Component {
    pub(crate) fn file(&self) -> String {
        format!("components/{}.wasm", self.name)
    }
}

impl Manifest {
    /// `label` names the bundle in an error.
    pub(crate) fn parse(label: &str, json: &[u8]) -> Result<Self> {
        /// What every format will have, so that a newer one is told from a damaged one.
        #[derive(Deserialize)]
        struct Needs {
            format: u32,
            #[serde(default)]
            contract: Contract,
        }
        let require_supported = |format, contract: &Contract| {
            if format > FORMAT {
                return Err(Error::usage(format!(
                    "`{label}` has the newer bundle format {format}"
                ))
                .help("upgrade a0kit, or use an earlier release of the bundle"));
            }
            shape::require_supported(label, contract)
        };
        let parsed = serde_json::from_slice::<Self>(json);
        if parsed.is_err()
            && let Ok(Needs { format, contract }) = serde_json::from_slice(json)
        {
            require_supported(format, &contract)?;
        }
        let manifest =
            parsed.or_usage(|| format!("the manifest of `{label}` is wrong")).help(PACK_AGAIN)?;
        require_supported(manifest.format, &manifest.contract)?;
        manifest.validate().map_err(|error| error.context(format_args!("`{label}`")))?;
        Ok(manifest)
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.components.iter().flat_map(|component| &component.rules)
    }

    pub(crate) fn requested_grants(&self) -> BTreeSet<Grant> {
        self.components.iter().flat_map(|component| &component.grants).copied().collect()
    }

    /// Every other file of the bundle.
    pub(crate) fn files(&self) -> BTreeMap<String, Digest> {
        let components = self.components.iter().map(|it| (it.file(), it.digest));
        components.chain(self.facts.map(|digest| (FACTS_FILE.into(), digest))).collect()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let mut names = BTreeSet::new();
        let mut owners = BTreeMap::new();
        require_word("the bundle's name", &self.name)?;
        for Component { name, world, rules, .. } in &self.components {
            require_word("a component's name", name)?;
            if !names.insert(name) {
                return Err(
                    Error::usage(format!("two components are called `{name}`")).help("rename one")
                );
            }
            for rule in rules {
                validate_rule(rule, *world)?;
                if let Some(first) = owners.insert(&rule.id, name) {
                    let message =
                        format!("duplicate rule id `{}`, in `{first}` and `{name}`", rule.id);
                    return Err(Error::usage(message).help("give each rule an id of its own"));
                }
            }
        }
        Ok(())
    }
}

fn validate_rule(rule: &Rule, world: World) -> Result<()> {
    let Rule { id, stage, .. } = rule;
    if !id.split_once('/').is_some_and(|(family, name)| is_word(family) && is_word(name)) {
        return Err(Error::usage(format!("the rule id `{id}` is not `family/name`"))
            .help("use lower-case letters, digits and hyphens on both sides"));
    }
    let stages = if world == World::Hook { stage::names() } else { vec![CHECK] };
    if !stages.contains(&stage.as_str()) {
        return Err(Error::usage(format!("the rule `{id}` has the stage `{stage}`"))
            .help(format!("a component of the {world} world has these: {}", stages.join(", "))));
    }
    Ok(())
}

/// Names become file names, so they must not be able to leave the bundle.
fn require_word(what: &str, name: &str) -> Result<()> {
    match is_word(name) {
        true => Ok(()),
        false => Err(Error::usage(format!("{what} `{name}` is not a plain word"))
            .help("use lower-case letters, digits, `-` and `_`")),
    }
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}
