//! The record that rules judge once the scenarios have run.

pub(crate) use super::bindings::scenarios::a0kit::hook::behaviour::{
    Ending, Fault, Location, PageError, ScenarioRun, UnboundStep,
};

#[derive(Default)]
pub(crate) struct Record {
    pub scenarios: Vec<ScenarioRun>,
    pub load_faults: Vec<Fault>,
    pub unbound_steps: Vec<UnboundStep>,
    pub step_patterns: Vec<String>,
    pub errors_with_plugin: Option<Vec<PageError>>,
    pub errors_without_plugin: Option<Vec<PageError>>,
    pub logs: Vec<(String, String)>,
}
