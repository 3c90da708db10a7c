//! What one rule made of one plugin.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Conversation;
use crate::finding::Finding;
use crate::rule::Level;
use crate::util::digest::Digest;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct RuleResult {
    pub rule: String,
    pub status: Status,
    pub stage: String,
    pub case: Option<String>,
    pub component: Digest,
    /// When the rule fires.
    #[serde(default)]
    pub summary: String,
    /// Why it was skipped, or how it broke.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether it broke, which the status hides if it had found an error by then.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub broke: bool,
    /// Whether its findings are what `keeps` hid. Each is then waived with its entry's reason.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub kept: bool,
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub omitted: Option<Omitted>,
    /// The chats that it held, or the hooks that it judges.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conversations: Vec<Conversation>,
}

/// Findings past `limits.findings`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Omitted {
    pub count: usize,
    /// The gravest of them; `off` once they are all waived.
    pub level: Level,
}

/// Ordered from the mildest to the gravest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Pass,
    Skipped,
    Waived,
    Warn,
    /// The rule, or what it needs, broke. That is not held against the plugin.
    Error,
    Fail,
}

impl Status {
    /// A stage's status once another of its rules has ended. A skipped rule changes nothing.
    pub(crate) fn with_rule(self, rule: Self) -> Self {
        if rule == Self::Skipped { self } else { self.max(rule) }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Skipped => "skipped",
            Self::Waived => "waived",
            Self::Warn => "warn",
            Self::Error => "error",
            Self::Fail => "fail",
        })
    }
}

/// What a finding of this level makes of its rule.
impl From<Level> for Status {
    fn from(level: Level) -> Self {
        match level {
            Level::Off => Self::Waived,
            Level::Warn => Self::Warn,
            Level::Error => Self::Fail,
        }
    }
}

/// Ordered so that the greatest of several is their verdict.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Pass,
    /// No rule failed, but not everything was judged.
    #[default]
    Error,
    Fail,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Status::from(*self).fmt(f)
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Error => Self::Error,
            Verdict::Fail => Self::Fail,
        }
    }
}

impl RuleResult {
    /// Whether its findings are all that there is to find.
    pub(crate) fn ran_to_its_end(&self) -> bool {
        self.reason.is_none() && !matches!(self.status, Status::Skipped | Status::Error)
    }

    /// Records the findings as what `keeps` hid. The rule has lowered each with the reason.
    pub(crate) fn mark_kept(&mut self) {
        self.kept = true;
        for finding in &mut self.findings {
            finding.waived = Some(finding.lowered.take().unwrap_or_else(|| "it is kept".into()));
        }
        if let Some(omitted) = &mut self.omitted {
            omitted.level = Level::Off;
        }
    }

    /// Derives the status from the findings. A rule that broke stays broken unless it failed.
    pub(crate) fn derive_status(&mut self) {
        let kept =
            self.findings.iter().map(|it| if it.waived.is_some() { Level::Off } else { it.level });
        let found = kept.chain(self.omitted.map(|omitted| omitted.level)).max().map(Status::from);
        self.status = match (self.status, found) {
            (Status::Error, Some(found)) => found.max(Status::Error),
            (status, found) => found.unwrap_or(status),
        };
    }
}
