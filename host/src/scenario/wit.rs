//! Turns steps and results into the types of the WIT, which is how guests get them.

use a0kit_gherkin::{PickleStep, StepKind};

use super::features::Scenario;
use super::model::{Ending, Fault, Location, UnboundStep};
use super::pattern::Argument;
use super::results::{Results, ScenarioResult};
use crate::browser::PageError;
use crate::wasm::live::{behaviour, steps};

pub(super) fn step(step: &PickleStep, arguments: &[Argument]) -> steps::Step {
    steps::Step {
        kind: match step.kind {
            StepKind::Context => steps::StepKind::Context,
            StepKind::Action | StepKind::Unknown => steps::StepKind::Action,
            StepKind::Outcome => steps::StepKind::Outcome,
        },
        text: step.text.clone(),
        arguments: arguments.iter().map(|it| it.text.clone().unwrap_or_default()).collect(),
        table: step.table.clone().unwrap_or_default(),
        doc_string: step.doc_string.as_ref().map(|doc| doc.content.clone()),
    }
}

pub(super) fn record(
    scenarios: &[Scenario],
    results: &mut Results,
    errors_without_plugin: Option<&[PageError]>,
) -> behaviour::Record {
    let scenario = |(scenario, result): (&Scenario, &ScenarioResult)| behaviour::ScenarioRun {
        name: scenario.name.clone(),
        at: (&scenario.at).into(),
        with_plugin: match &result.explained {
            Some(fault) => behaviour::Ending::Failed(fault.into()),
            None => result.ending.as_ref().unwrap_or(&Ending::Unrunnable).into(),
        },
        without_plugin: result.without_plugin.as_ref().map(Into::into),
    };
    let error = |error: &PageError, scenario| {
        let PageError { message, script, thrown } = error.clone();
        behaviour::PageError { message, script, thrown, scenario }
    };
    let with_plugin = results.page_errors.iter().map(|(it, scenario)| error(it, scenario.clone()));
    behaviour::Record {
        scenarios: scenarios.iter().zip(&results.scenarios).map(scenario).collect(),
        load_faults: results.load_faults.iter().map(Into::into).collect(),
        unbound_steps: results.unbound.iter().map(Into::into).collect(),
        step_patterns: results.patterns.clone(),
        errors_with_plugin: results.has_toured.then(|| with_plugin.collect()),
        errors_without_plugin: errors_without_plugin
            .map(|errors| errors.iter().map(|it| error(it, None)).collect()),
        logs: results.logs.clone(),
        tour_page: results.tour_page.take(),
    }
}

impl From<&Location> for behaviour::Location {
    fn from(Location { path, line, column }: &Location) -> Self {
        Self { path: path.clone(), line: *line, column: *column }
    }
}

impl From<&Fault> for behaviour::Fault {
    fn from(Fault { at, step, message }: &Fault) -> Self {
        Self { at: at.into(), step: step.clone(), message: message.clone() }
    }
}

impl From<&Ending> for behaviour::Ending {
    fn from(ending: &Ending) -> Self {
        match ending {
            Ending::Passed => Self::Passed,
            Ending::Failed(fault) => Self::Failed(fault.into()),
            Ending::Skipped(why) => Self::Skipped(why.clone()),
            Ending::Unrunnable => Self::Unrunnable,
        }
    }
}

impl From<&UnboundStep> for behaviour::UnboundStep {
    fn from(step: &UnboundStep) -> Self {
        let UnboundStep { at, keyword, text, matches } = step.clone();
        Self { at: (&at).into(), keyword: keyword.into(), text, matches }
    }
}
