//! All that a run recorded about one plugin on one A0.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Conversation, EntryPoint, RuleResult, Status, Verdict};
use crate::error::Error;
use crate::finding::Finding;
use crate::place::Place;
use crate::rule::Profile;
use crate::util::digest::Digest;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct PluginReport {
    /// As the command line gave it.
    pub path: String,
    pub name: Option<String>,
    pub profile: Option<Profile>,
    pub verdict: Verdict,
    /// Why it was not judged to the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    /// About the configuration, such as an unknown key or a waiver that is not needed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Finding>,
    pub a0: A0,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<Package>,
    /// The plugins that `--with` installed first. What they leave is part of the baseline.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<Dependency>,
    pub stages: Vec<StageResult>,
    pub results: Vec<RuleResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scenarios: Vec<Scenario>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    /// Empty if the plugin has none, or if it was not traced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entry_points: Vec<EntryPoint>,
    /// The folder that holds the run's evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifacts: Option<String>,
    /// Files in that folder that belong to no scenario.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    pub inputs: Inputs,
}

/// The A0 that the static rules judged against, and those that the plugin fits.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct A0 {
    pub release: Option<String>,
    /// False when the facts were borrowed from the nearest known release.
    pub exact: bool,
    /// The image that `check --image` read the facts from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image_digest: Option<String>,
    /// Absent unless all static rules ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loads_on: Option<Range>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Range {
    /// Such as `1.12 to 2.6`.
    pub summary: String,
    /// The known releases on which the plugin loads, oldest first.
    pub releases: Vec<String>,
    /// What rules out the releases next to those.
    pub bounds: Vec<Bound>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Bound {
    /// The release that it rules out.
    pub excludes: String,
    pub reason: String,
    #[serde(flatten)]
    pub place: Place,
}

/// The A0 that the plugin was installed in.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Target {
    /// Absent when a0kit attached to a running A0.
    pub image: Option<String>,
    pub image_digest: Option<String>,
    pub release: Option<String>,
    /// True for a0kit's stand-in, which proves little about a real A0.
    pub stand_in: bool,
    pub offline: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Package {
    pub digest: Digest,
    pub files: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Dependency {
    pub name: String,
    /// Of its package.
    pub digest: Digest,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct StageResult {
    pub case: Option<String>,
    pub stage: String,
    pub status: Status,
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Scenario {
    pub case: String,
    pub feature: String,
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    pub status: Status,
    /// Why it was skipped or failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub seconds: f64,
    pub steps: Vec<Step>,
    /// The step at which it failed without the plugin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub red_at: Option<String>,
    /// Files in the artifact folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    /// The chats that it held with the plugin installed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conversations: Vec<Conversation>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Step {
    /// With its keyword.
    pub text: String,
    pub line: u32,
    pub status: Status,
    pub seconds: f64,
    #[serde(flatten)]
    pub seen: StepEvidence,
}

/// What happened during a step, with the plugin installed. A long log has lost its start.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct StepEvidence {
    /// Files in the artifact folder: the picture of the page after it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    /// By the step's own code.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub printed: String,
    /// The page's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub console: String,
    /// Those of the page, such as `POST /api/poll: 500`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_requests: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub a0_log: String,
}

/// Something that a live hook asked of the host.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Call {
    pub case: Option<String>,
    /// The rule or the step that made it.
    pub caller: String,
    pub component: Digest,
    /// Such as `http.request`.
    pub function: String,
    pub arguments: String,
    pub outcome: String,
}

/// All that the verdict depends on, beside the request.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Inputs {
    /// What `HEAD` named. The files may differ from it; their digests are what counts.
    pub commit: Option<String>,
    /// The configuration in force, without the values of environment variables.
    pub config: Map<String, Value>,
    pub bundles: Vec<Digest>,
    /// Of `a0kit.baseline.json`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Digest>,
    /// The positions in `config.waivers`, from 0, of those that had expired.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub expired_waivers: Vec<usize>,
    /// Of the paths, kinds, sizes and modes of all files.
    pub listing: Option<Digest>,
    /// Each file that a component read.
    pub files: BTreeMap<String, Digest>,
}

impl PluginReport {
    /// A plugin that could not be judged at all.
    pub(crate) fn unjudged(path: String, error: Error) -> Self {
        Self { path, error: Some(error), ..Self::default() }
    }

    pub(crate) fn results_of(&self, stage: &StageResult) -> impl Iterator<Item = &RuleResult> {
        self.results.iter().filter(|it| it.stage == stage.stage && it.case == stage.case)
    }

    /// Derives the verdict, and the status of each stage that has results. One that broke or
    /// failed stays so.
    /// Having checked nothing is no pass.
    pub(crate) fn derive_status(&mut self) {
        for stage in &mut self.stages {
            let results = self.results.iter();
            let own = results.filter(|it| it.stage == stage.stage && it.case == stage.case);
            // A skipped rule does not make its stage skipped while others ran.
            let gravest = own.map(|result| result.status).filter(|&it| it != Status::Skipped).max();
            stage.status = match (stage.status, gravest) {
                (own @ (Status::Error | Status::Fail), Some(gravest)) => gravest.max(own),
                (status, gravest) => gravest.unwrap_or(status),
            };
        }
        let results = self.results.iter().map(|result| result.status);
        self.verdict = match results.chain(self.stages.iter().map(|stage| stage.status)).max() {
            Some(Status::Fail) => Verdict::Fail,
            None | Some(Status::Error) => Verdict::Error,
            Some(_) if self.error.is_some() => Verdict::Error,
            Some(_) => Verdict::Pass,
        };
    }
}
