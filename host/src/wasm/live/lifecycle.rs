//! The imports that need no grant, because they only tell what has happened.

use super::HookRun;
use super::behaviour::{Fault, PageError, ScenarioRun, UnboundStep};
use super::bindings::api::a0kit::hook::{errors, lifecycle};
use super::bindings::scenarios::a0kit::hook::behaviour;
use crate::wasm::state::State;

impl errors::Host for State {}

impl lifecycle::Host for State {
    async fn plugin_name(&mut self) -> String {
        self.live.context.plugin.clone()
    }

    async fn stage(&mut self) -> String {
        self.live.context.stage.into()
    }

    async fn case_name(&mut self) -> String {
        self.live.context.case.clone()
    }

    async fn case_config(&mut self) -> String {
        self.live.context.config_json()
    }

    async fn packaged_files(&mut self) -> Vec<String> {
        self.live.context.packaged.to_vec()
    }

    async fn refusal(&mut self, action: String) -> Option<String> {
        self.live.context.refusals.get(action.as_str()).cloned()
    }

    async fn hook_runs(&mut self) -> Vec<HookRun> {
        self.live.context.hook_runs.clone()
    }

    async fn next_step(&mut self) -> Option<lifecycle::Step> {
        self.live.context.next_step
    }

    async fn uses(&mut self) -> Vec<Vec<HookRun>> {
        self.live.context.uses.clone()
    }

    async fn earlier_release(&mut self) -> Option<lifecycle::Release> {
        self.live.context.earlier_release.clone()
    }
}

impl behaviour::Host for State {
    async fn scenarios(&mut self) -> Vec<ScenarioRun> {
        self.live.context.behaviour.scenarios.clone()
    }

    async fn load_faults(&mut self) -> Vec<Fault> {
        self.live.context.behaviour.load_faults.clone()
    }

    async fn unbound_steps(&mut self) -> Vec<UnboundStep> {
        self.live.context.behaviour.unbound_steps.clone()
    }

    async fn step_patterns(&mut self) -> Vec<String> {
        self.live.context.behaviour.step_patterns.clone()
    }

    async fn page_errors(&mut self, installed: bool) -> Option<Vec<PageError>> {
        let record = &self.live.context.behaviour;
        if installed { &record.errors_with_plugin } else { &record.errors_without_plugin }.clone()
    }

    async fn logs(&mut self) -> Vec<(String, String)> {
        self.live.context.behaviour.logs.clone()
    }
}
