//! The `behaviour` import: the record that rules judge once the scenarios have run.

use super::browser::bindings::a0kit::hook::behaviour::Host;
pub use super::browser::bindings::a0kit::hook::behaviour::{
    Ending, Fault, Location, PageError, ScenarioRun, UnboundStep,
};
use crate::util::text::Place;
use crate::wasm::state::State;

#[derive(Default)]
pub struct Record {
    pub scenarios: Vec<ScenarioRun>,
    pub load_faults: Vec<Fault>,
    pub unbound_steps: Vec<UnboundStep>,
    pub step_patterns: Vec<String>,
    pub errors_with_plugin: Option<Vec<PageError>>,
    pub errors_without_plugin: Option<Vec<PageError>>,
    pub logs: Vec<(String, String)>,
}

impl Location {
    pub fn place(&self) -> Place {
        Place::position(&self.path, self.line, self.column)
    }
}

impl Fault {
    pub fn in_file(path: &str, message: String) -> Self {
        Self {
            at: Location { path: path.into(), line: 1, column: 1 },
            step: String::new(),
            message,
        }
    }
}

impl Host for State {
    async fn scenarios(&mut self) -> Vec<ScenarioRun> {
        self.live.scene.behaviour.scenarios.clone()
    }

    async fn load_faults(&mut self) -> Vec<Fault> {
        self.live.scene.behaviour.load_faults.clone()
    }

    async fn unbound_steps(&mut self) -> Vec<UnboundStep> {
        self.live.scene.behaviour.unbound_steps.clone()
    }

    async fn step_patterns(&mut self) -> Vec<String> {
        self.live.scene.behaviour.step_patterns.clone()
    }

    async fn page_errors(&mut self, installed: bool) -> Option<Vec<PageError>> {
        let record = &self.live.scene.behaviour;
        if installed { &record.errors_with_plugin } else { &record.errors_without_plugin }.clone()
    }

    async fn logs(&mut self) -> Vec<(String, String)> {
        self.live.scene.behaviour.logs.clone()
    }
}
