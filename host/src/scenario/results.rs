//! What the scenarios did in one case.

use std::sync::Arc;
use std::time::Duration;

use super::features::Scenario;
use super::library::Binding;
use super::model::{Ending, Fault, UnboundStep};
use crate::browser::{Page, PageError};
use crate::report::{self, Status};

#[derive(Default)]
pub(crate) struct Results {
    /// One for each of the runner's scenarios.
    pub(super) scenarios: Vec<ScenarioResult>,
    pub(super) load_faults: Vec<Fault>,
    pub(super) unbound: Vec<UnboundStep>,
    pub(super) patterns: Vec<String>,
    /// Whether the web UI was opened at all.
    pub(super) has_toured: bool,
    /// It stays open until it is taken.
    pub(super) tour_page: Option<Arc<Page>>,
    /// Each with the scenario in which it came.
    pub(super) page_errors: Vec<(PageError, Option<String>)>,
    pub(super) logs: Vec<(String, String)>,
    /// The files that belong to no scenario.
    pub evidence: Vec<String>,
}

#[derive(Default)]
pub(super) struct ScenarioResult {
    /// Empty if it is not to run.
    pub bindings: Vec<Binding>,
    /// Whether it has a Playwright step, or a hook that applies to it.
    pub in_node: bool,
    /// None if the run broke off first.
    pub ending: Option<Ending>,
    /// Its failure with all the clues, at the place of the likeliest cause.
    pub explained: Option<Fault>,
    /// The failure is that of a `Then`, if the red-proof found one.
    pub without_plugin: Option<Ending>,
    /// The first step that failed without the plugin.
    pub red_at: Option<String>,
    pub time: Duration,
    /// Of the steps that ran.
    pub step_times: Vec<Duration>,
    pub step_evidence: Vec<report::StepEvidence>,
    pub evidence: Vec<String>,
    pub conversations: Vec<report::Conversation>,
}

impl ScenarioResult {
    pub(super) fn report(&self, scenario: &Scenario, case: &str) -> report::Scenario {
        let (status, reason) = match &self.ending {
            Some(Ending::Passed) => (Status::Pass, None),
            Some(Ending::Failed(fault)) => (Status::Fail, Some(fault.message.as_str())),
            Some(Ending::Skipped(why)) => (Status::Skipped, Some(why.as_str())),
            Some(Ending::Unrunnable) => {
                (Status::Fail, Some("a step has no definition, or several"))
            }
            None => (Status::Error, Some("the run broke off")),
        };
        let ended_in_hook =
            matches!(&self.ending, Some(Ending::Failed(fault)) if fault.step.is_empty());
        let steps = scenario.steps.iter().enumerate().map(|(index, step)| report::Step {
            text: step.written(),
            line: step.at.line,
            status: match self.step_times.len().checked_sub(index + 1) {
                None => Status::Skipped,
                Some(0) if !ended_in_hook => status,
                Some(_) => Status::Pass,
            },
            seconds: self.step_times.get(index).map_or(0.0, Duration::as_secs_f64),
            seen: self.step_evidence.get(index).cloned().unwrap_or_default(),
        });
        report::Scenario {
            case: case.into(),
            feature: scenario.feature.clone(),
            name: scenario.name.clone(),
            place: scenario.at.place(),
            status,
            reason: reason.map(Into::into),
            seconds: self.time.as_secs_f64(),
            steps: steps.collect(),
            red_at: self.red_at.clone(),
            evidence: self.evidence.clone(),
            conversations: self.conversations.clone(),
        }
    }
}
