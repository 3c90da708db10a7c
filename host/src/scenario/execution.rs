//! One scenario on a fresh page, step by step, wherever each step is defined.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use a0kit_gherkin::PickleStep;
use serde_json::{Value, json};

use super::features::Scenario;
use super::library::{Binding, Body};
use super::model::{Ending, Fault, Location};
use super::playwright::NodeScenario;
use super::runner::{Runner, client};
use super::wit;
use crate::browser::{NETWORK_CHANGED, Page};
use crate::error::{Error, Result};
use crate::wasm::Guest;
use crate::wasm::live::Access;
use crate::wasm::live::steps::StepOutcome;

/// The time that a step is given.
#[derive(Clone, Copy)]
pub struct TimeLimits {
    pub whole: Duration,
    /// For each wait on the page, whatever the step asks for.
    pub wait: Option<Duration>,
}

impl Runner {
    pub(super) fn time_limits(&self) -> TimeLimits {
        TimeLimits { whole: self.view.repo.limits().hook_time(), wait: None }
    }
}

pub struct Execution<'a> {
    runner: &'a Runner,
    live: &'a Access,
    pub page: Arc<Page>,
    /// Only for a scenario with Playwright steps.
    pub in_node: Option<NodeScenario>,
    /// By their position among the runner's components.
    guests: HashMap<usize, Guest>,
    /// The component of each Wasm step that is still to run.
    upcoming: Vec<usize>,
}

impl<'a> Execution<'a> {
    /// For Wasm steps only.
    pub async fn without_node(runner: &'a Runner, live: &'a Access) -> Result<Self> {
        let page = Page::open(&runner.browser, client(live)?).await?;
        Ok(Self {
            runner,
            live,
            page: Arc::new(page),
            in_node: None,
            guests: HashMap::new(),
            upcoming: Vec::new(),
        })
    }

    pub async fn open(
        runner: &'a Runner,
        live: &'a Access,
        scenario: &Scenario,
        bindings: &[Binding],
        trace: bool,
    ) -> Result<Self> {
        let upcoming = bindings.iter().filter_map(Binding::component).collect();
        let Some(playwright) =
            runner.playwright.as_ref().filter(|_| !bindings.iter().all(Binding::is_wasm))
        else {
            return Ok(Self { upcoming, ..Self::without_node(runner, live).await? });
        };
        let (in_node, target) = playwright.open(scenario, trace).await?;
        let page = Page::adopt(&runner.browser, client(live)?, &target).await?;
        Ok(Self {
            runner,
            live,
            page: Arc::new(page),
            in_node: Some(in_node),
            guests: HashMap::new(),
            upcoming,
        })
    }

    /// Whether the scenario failed on a page that lost requests, and so has to start over.
    pub fn must_start_over(&self, ending: &Ending) -> bool {
        matches!(ending, Ending::Failed(fault) if self.page.has_lost_requests() || fault.message.contains(NETWORK_CHANGED))
    }

    /// Runs the `before`, `after` or `afterAll` hooks of the Playwright steps.
    pub async fn hooks(&self, moment: &str, scenario: &Scenario) -> Result<Ending> {
        let limit = self.runner.time_limits().whole;
        let result = match self.run_in_node(("hooks", json!({ "moment": moment })), limit).await? {
            StepOutcome::Failed(why) => {
                StepOutcome::Failed(format!("a hook that runs {moment} it failed: {why}"))
            }
            other => other,
        };
        self.ending(result, &scenario.at, String::new()).await
    }

    pub async fn step(
        &mut self,
        at: &Location,
        step: &PickleStep,
        binding: &Binding,
        limits: TimeLimits,
    ) -> Result<Ending> {
        let in_node = |which: Value| {
            let params = json!({
                "step": which,
                "args": binding.arguments.iter().map(|it| it.to_json()).collect::<Value>(),
                "table": step.table,
                "docString": step.doc_string.as_ref().map(|doc| &doc.content),
                "waitLimit": limits.wait.map(|wait| wait.as_millis() as u64),
            });
            self.run_in_node(("step", params), limits.whole)
        };
        let result = match binding.body {
            Body::Playwright { index } => in_node(index.into()).await?,
            Body::Script => in_node(at.path.as_str().into()).await?,
            Body::Wasm { component, index } => {
                self.run_in_wasm((component, index), step, binding, limits).await?
            }
        };
        self.ending(result, at, format!("{} {}", step.keyword, step.text)).await
    }

    async fn run_in_node(&self, call: (&str, Value), limit: Duration) -> Result<StepOutcome> {
        match self
            .runner
            .playwright
            .as_ref()
            .zip(self.in_node.as_ref().filter(|in_node| !in_node.was_ended()))
        {
            Some((playwright, in_node)) => playwright.run(in_node, &self.page, call, limit).await,
            None => Ok(StepOutcome::Passed),
        }
    }

    async fn run_in_wasm(
        &mut self,
        (position, index): (usize, u32),
        step: &PickleStep,
        binding: &Binding,
        limits: TimeLimits,
    ) -> Result<StepOutcome> {
        let Runner { runtime, view, components, .. } = self.runner;
        let component = &components[position];
        let guest = match self.guests.entry(position) {
            Entry::Occupied(guest) => guest.into_mut(),
            Entry::Vacant(place) => {
                place.insert(runtime.guest(&component.program, view.clone()).await?)
            }
        };
        let caller = format!("{} {}", step.keyword, step.text);
        let live =
            self.live.for_caller(&caller, component.program.digest, component.grants.clone());
        guest.connect(live.on_page(self.page.clone()));
        self.page.limit_waits(limits.wait);
        if let Some(this) = self.upcoming.iter().position(|&it| it == position) {
            self.upcoming.remove(this);
        }
        let (step, more) = (wit::step(step, &binding.arguments), self.upcoming.contains(&position));
        let outcome = guest.run_step(index, step, limits.whole, more).await;
        match (live.host_error(), outcome) {
            (Some(error), _) => Err(error),
            (None, StepOutcome::Crashed(how)) if component.own => Ok(StepOutcome::Failed(how)),
            (None, outcome) => Ok(outcome),
        }
    }

    /// A failure counts only while the browser and A0 are well.
    async fn ending(&self, outcome: StepOutcome, at: &Location, step: String) -> Result<Ending> {
        match outcome {
            StepOutcome::Passed => Ok(Ending::Passed),
            StepOutcome::Skipped(why) => Ok(Ending::Skipped(why)),
            StepOutcome::GaveUp(why) | StepOutcome::Crashed(why) => {
                Err(Error::no_verdict(format!("the step `{step}` could not do its work: {why}"))
                    .at(at.place()))
            }
            StepOutcome::Failed(message) => {
                self.page.check_alive().await?;
                match self.live.instance() {
                    Some(instance) => instance.check_alive().await?,
                    None => drop(client(self.live)?.version().await?),
                }
                Ok(Ending::Failed(Fault { at: at.clone(), step, message }))
            }
        }
    }
}
