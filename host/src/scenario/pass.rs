//! What the scenarios did in one case, as the rules and the report get it.

use std::time::Duration;

use super::features::Scenario;
use super::library::Binding;
use crate::browser::PageError;
use crate::report::{self, Status};
use crate::util::secrets::Secrets;
use crate::wasm::live::behaviour::{self, Ending, Fault, Record, ScenarioRun, UnboundStep};

#[derive(Default)]
pub struct Pass {
    /// One for each of the runner's scenarios.
    pub(super) runs: Vec<Run>,
    pub(super) load_faults: Vec<Fault>,
    pub(super) unbound: Vec<UnboundStep>,
    pub(super) patterns: Vec<String>,
    /// Each with the scenario in which it came.
    pub(super) page_errors: Vec<(PageError, Option<String>)>,
    pub(super) logs: Vec<(String, String)>,
    /// The files that belong to no scenario.
    pub evidence: Vec<String>,
}

#[derive(Default)]
pub(super) struct Run {
    /// Empty if it is not to run.
    pub bindings: Vec<Binding>,
    /// Whether the `AfterAll` hooks follow it.
    pub is_last_in_node: bool,
    /// None if trouble came first.
    pub ending: Option<Ending>,
    pub without_plugin: Option<Ending>,
    pub time: Duration,
    /// Of the steps that ran.
    pub step_times: Vec<Duration>,
    pub evidence: Vec<String>,
}

impl Pass {
    pub(super) fn record(&self, scenarios: &[Scenario], baseline: Option<&[PageError]>) -> Record {
        let scenario = |(scenario, run): (&Scenario, &Run)| ScenarioRun {
            name: scenario.name.clone(),
            at: scenario.at.clone(),
            with_plugin: run.ending.clone().unwrap_or(Ending::Unrunnable),
            without_plugin: run.without_plugin.clone(),
        };
        let error = |error: &PageError, scenario| {
            let PageError { message, script, thrown } = error.clone();
            behaviour::PageError { message, script, thrown, scenario }
        };
        Record {
            scenarios: scenarios.iter().zip(&self.runs).map(scenario).collect(),
            load_faults: self.load_faults.clone(),
            unbound_steps: self.unbound.clone(),
            step_patterns: self.patterns.clone(),
            errors_with_plugin: Some(
                self.page_errors.iter().map(|(it, scenario)| error(it, scenario.clone())).collect(),
            ),
            errors_without_plugin: baseline
                .map(|errors| errors.iter().map(|it| error(it, None)).collect()),
            logs: self.logs.clone(),
        }
    }
}

impl Run {
    pub fn report(&self, scenario: &Scenario, case: &str, secrets: &Secrets) -> report::Scenario {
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
            text: secrets.mask(step.written()),
            line: step.at.line,
            status: match self.step_times.len().checked_sub(index + 1) {
                None => Status::Skipped,
                Some(0) if !ended_in_hook => status,
                Some(_) => Status::Pass,
            },
            seconds: self.step_times.get(index).map_or(0.0, Duration::as_secs_f64),
        });
        report::Scenario {
            case: case.into(),
            feature: scenario.feature.clone(),
            name: secrets.mask(&scenario.name),
            place: scenario.at.place(),
            status,
            reason: reason.map(|reason| secrets.mask(reason)),
            seconds: self.time.as_secs_f64(),
            steps: steps.collect(),
            red_at: match &self.without_plugin {
                Some(Ending::Failed(fault)) if !fault.step.is_empty() => {
                    Some(secrets.mask(&fault.step))
                }
                _ => None,
            },
            evidence: self.evidence.clone(),
        }
    }
}
