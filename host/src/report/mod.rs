//! The record of a run. Every output is rendered from it, and its JSON is a public format.

pub(crate) mod baseline;
mod conversation;
mod entry_point;
mod masking;
mod merge;
mod plugin;
mod result;
mod stored;
pub(crate) mod waivers;

use std::collections::BTreeSet;

pub(crate) use conversation::{Conversation, Entry, Speaker};
pub(crate) use entry_point::EntryPoint;
pub(crate) use masking::masked;
pub(crate) use merge::merge;
pub(crate) use plugin::{
    A0, Bound, Call, Dependency, Inputs, Package, PluginReport, Range, Scenario, StageResult, Step,
    StepEvidence, Target,
};
pub(crate) use result::{Omitted, RuleResult, Status, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Exit, Kind};
use crate::rule::{Grant, Profile, World};
use crate::util::digest::Digest;

/// The version of the JSON format.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Report {
    pub format: u32,
    pub verdict: Verdict,
    /// The version of the a0kit that wrote it.
    #[serde(default)]
    pub a0kit: String,
    #[serde(default)]
    pub request: Request,
    pub bundles: Vec<Bundle>,
    pub plugins: Vec<PluginReport>,
}

/// What the command line asked for, as far as it bears on the verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Request {
    /// `check`, `run`, or the name of one stage.
    pub command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
    /// The `--bundle` flags.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bundles: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub a0_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub a0_source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The other flags that left part of a full run out, such as `--no-check` or `--case fast`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub narrowed_by: Vec<String>,
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
    /// Of the whole list of work, so that shards of different lists are not joined.
    pub work: Digest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Bundle {
    pub name: String,
    pub version: String,
    pub digest: Digest,
    /// `builtin`, a path or an OCI reference.
    #[serde(default)]
    pub source: String,
    #[serde(default)]
    pub pinned: bool,
    /// The public key that its signature was verified with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signed_by: Option<String>,
    #[serde(default)]
    pub grants: BTreeSet<Grant>,
    #[serde(default)]
    pub components: Vec<Component>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Component {
    pub name: String,
    pub digest: Digest,
    pub world: World,
}

impl Request {
    /// The flags that left part of a full run out.
    pub(crate) fn narrowing_flags(&self) -> Vec<String> {
        let only = self.only.iter().map(|name| format!("--only {name}"));
        only.chain(self.narrowed_by.iter().cloned()).collect()
    }
}

impl Report {
    /// A report without plugins has no verdict, unless it is a shard that drew none.
    pub(crate) fn new(request: Request) -> Self {
        Self {
            format: FORMAT,
            verdict: if request.shard.is_some() { Verdict::Pass } else { Verdict::Error },
            a0kit: env!("CARGO_PKG_VERSION").into(),
            request,
            bundles: Vec::new(),
            plugins: Vec::new(),
        }
    }

    /// Adds a plugin, and those of the bundles that judged it which are not listed yet.
    pub(crate) fn add(
        &mut self,
        mut plugin: PluginReport,
        bundles: impl IntoIterator<Item = Bundle>,
    ) {
        plugin.derive_status();
        let so_far = if self.plugins.is_empty() { Verdict::Pass } else { self.verdict };
        self.verdict = so_far.max(plugin.verdict);
        self.plugins.push(plugin);
        for bundle in bundles {
            if !self.bundles.contains(&bundle) {
                self.bundles.push(bundle);
            }
        }
    }

    pub(crate) fn exit(&self) -> Exit {
        let errors = || self.plugins.iter().filter_map(|plugin| plugin.error.as_ref());
        match self.verdict {
            _ if errors().any(|error| error.kind == Kind::Interrupted) => Exit::Interrupted,
            _ if errors().any(|error| error.kind == Kind::Usage) => Exit::Usage,
            Verdict::Pass => Exit::Pass,
            Verdict::Fail => Exit::Fail,
            Verdict::Error => Exit::NoVerdict,
        }
    }
}
