//! The record that rules judge once the scenarios have run.

use std::sync::Arc;

pub(crate) use super::bindings::scenarios::a0kit::hook::behaviour::{
    Ending, Fault, Location, PageError, ScenarioRun, UnboundStep,
};
use crate::browser::Page;

#[derive(Default)]
pub(crate) struct Record {
    pub scenarios: Vec<ScenarioRun>,
    pub load_faults: Vec<Fault>,
    pub unbound_steps: Vec<UnboundStep>,
    pub step_patterns: Vec<String>,
    pub errors_with_plugin: Option<Vec<PageError>>,
    pub errors_without_plugin: Option<Vec<PageError>>,
    pub logs: Vec<(String, String)>,
    /// For the rules that go on with it.
    pub tour_page: Option<Arc<Page>>,
}
