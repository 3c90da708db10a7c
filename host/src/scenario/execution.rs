//! One scenario, step by step, wherever each step is defined.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use a0kit_gherkin::{PickleStep, StepKind};
use serde::Serialize;
use serde_json::{Value, json};

use super::features::{Scenario, Step};
use super::library::{Binding, Body};
use super::model::{Ending, Fault, Location};
use super::playwright::NodeScenario;
use super::results::ScenarioResult;
use super::runner::{Runner, client};
use super::wit;
use crate::browser::{Freeze, LazyPage, NETWORK_CHANGED, Page, Wait};
use crate::error::{Error, Result};
use crate::wasm::Guest;
use crate::wasm::live::Access;
use crate::wasm::live::steps::StepOutcome;

/// When a Playwright hook runs.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Moment {
    Before,
    BeforeStep,
    AfterStep,
    After,
    AfterAll,
}

impl Moment {
    fn words(self) -> &'static str {
        match self {
            Self::Before => "before it",
            Self::BeforeStep => "before a step",
            Self::AfterStep => "after a step",
            Self::After => "after it",
            Self::AfterAll => "after all scenarios",
        }
    }
}

/// Tells what a running step is waiting for.
pub(super) enum Waits {
    OnPage(LazyPage),
    InNode(Arc<NodeScenario>),
}

impl Waits {
    pub(super) async fn latest(&self) -> Option<Wait> {
        match self {
            Self::OnPage(page) => page.get()?.latest_wait(),
            Self::InNode(scenario) => scenario.latest_wait().await,
        }
    }
}

pub(super) struct Execution<'a> {
    runner: &'a Runner,
    live: &'a Access,
    pub page: LazyPage,
    /// Only for a scenario with Playwright steps or hooks.
    pub in_node: Option<Arc<NodeScenario>>,
    /// By their position among the runner's components.
    guests: HashMap<usize, Guest>,
    /// The component of each Wasm step that is still to run.
    upcoming: Vec<usize>,
    /// For Playwright's hooks: the latest step as `$step` shows it, and why it failed.
    latest_step: Value,
    failure: Option<String>,
    /// By the Wasm steps, until it is taken.
    pub printed: String,
}

impl<'a> Execution<'a> {
    /// For Wasm steps only.
    pub(super) fn without_node(runner: &'a Runner, live: &'a Access) -> Self {
        Self {
            runner,
            live,
            page: LazyPage::default(),
            in_node: None,
            guests: HashMap::new(),
            upcoming: Vec::new(),
            latest_step: json!({ "title": "" }),
            failure: None,
            printed: String::new(),
        }
    }

    pub(super) fn on(self, page: Page) -> Self {
        Self { page: page.into(), ..self }
    }

    pub(super) async fn open(
        runner: &'a Runner,
        live: &'a Access,
        scenario: &Scenario,
        result: &ScenarioResult,
        trace: bool,
    ) -> Result<Self> {
        let upcoming = result.bindings.iter().filter_map(Binding::component).collect();
        let Some(playwright) = runner.playwright.as_ref().filter(|_| result.in_node) else {
            return Ok(Self { upcoming, ..Self::without_node(runner, live) });
        };
        let (in_node, target) = playwright.open(scenario, trace).await?;
        let page = Page::adopt(runner.browser()?, client(live)?, &target).await?;
        let in_node = Some(Arc::new(in_node));
        Ok(Self { in_node, upcoming, ..Self::without_node(runner, live) }.on(page))
    }

    /// Its page, which is opened now if no step has used it.
    pub(super) async fn open_page(&self) -> Result<Arc<Page>> {
        self.page.open(self.runner.browser()?, client(self.live)?).await
    }

    /// Whether a step did not pass on an unreliable page, so that it has to start over.
    pub(super) fn must_start_over(&self, ending: &Ending) -> bool {
        let lost = |why: &str| self.page.is_unreliable() || why.contains(NETWORK_CHANGED);
        self.page.freeze().is_none() && ending.reason().is_some_and(lost)
    }

    pub(super) fn waits(&self, binding: &Binding) -> Waits {
        match self.in_node.clone().filter(|_| !binding.is_wasm()) {
            Some(in_node) => Waits::InNode(in_node),
            None => Waits::OnPage(self.page.clone()),
        }
    }

    pub(super) async fn hooks(&self, moment: Moment, scenario: &Scenario) -> Result<Ending> {
        let params = json!({ "moment": moment, "step": self.latest_step, "failure": self.failure });
        let outcome = match self.outside_steps(("hooks", params)).await? {
            StepOutcome::Failed(why) => {
                StepOutcome::Failed(format!("a hook that runs {} failed: {why}", moment.words()))
            }
            other => other,
        };
        self.ending(outcome, &scenario.at, String::new()).await
    }

    /// Waits for what the Playwright steps have left running.
    pub(super) async fn finish(&self, scenario: &Scenario) -> Result<Ending> {
        let outcome = self.outside_steps(("finish", json!({}))).await?;
        self.ending(outcome, &scenario.at, String::new()).await
    }

    async fn outside_steps(&self, call: (&str, Value)) -> Result<StepOutcome> {
        // `After` hooks tidy up even when the page is gone.
        if self.page.freeze().is_some() {
            return self.run_in_node(call).await;
        }
        self.page.unless_frozen(self.run_in_node(call)).await.unwrap_or_else(failed_by)
    }

    /// Does all that comes before a step, so that it is not counted as the step's time.
    pub(super) async fn before_step(
        &mut self,
        scenario: &Scenario,
        step: &Step,
        binding: &Binding,
    ) -> Result<Ending> {
        let media_type = step.gherkin.doc_string.as_ref().map(|doc| &doc.media_type);
        self.latest_step = json!({ "title": step.gherkin.text, "docStringType": media_type });
        self.failure = None;
        if binding.needs_page || self.page.get().is_some() {
            let page = self.open_page().await?;
            page.forget_wait();
            if binding.is_wasm() {
                // The step reports a freeze.
                page.unless_frozen(page.connect_driver()).await.unwrap_or(Ok(()))?;
            }
        }
        self.hooks(Moment::BeforeStep, scenario).await
    }

    pub(super) async fn step(
        &mut self,
        at: &Location,
        step: &PickleStep,
        binding: &Binding,
    ) -> Result<Ending> {
        let page = self.page.clone();
        let outcome =
            page.unless_frozen(self.run(at, step, binding)).await.unwrap_or_else(failed_by)?;
        if let StepOutcome::Failed(why) = &outcome {
            self.failure = Some(why.clone());
        }
        self.ending(outcome, at, format!("{} {}", step.keyword, step.text)).await
    }

    async fn run(
        &mut self,
        at: &Location,
        step: &PickleStep,
        binding: &Binding,
    ) -> Result<StepOutcome> {
        let which: Value = match binding.body {
            Body::Playwright { index } => index.into(),
            Body::Script => at.path.as_str().into(),
            Body::Wasm { component, index } => {
                return self.run_in_wasm((component, index), step, binding).await;
            }
        };
        let params = json!({
            "step": which,
            "args": binding.arguments.iter().map(|it| it.to_json()).collect::<Value>(),
            "table": step.table,
            "docString": step.doc_string.as_ref().map(|doc| &doc.content),
            "isOutcome": step.kind == StepKind::Outcome || binding.body == Body::Script,
        });
        self.run_in_node(("step", params)).await
    }

    async fn run_in_node(&self, call: (&str, Value)) -> Result<StepOutcome> {
        let limit = self.runner.view.repo.limits().hook_time();
        match self
            .runner
            .playwright
            .as_ref()
            .zip(self.in_node.as_ref().filter(|in_node| !in_node.was_ended()))
        {
            Some((playwright, in_node)) => {
                playwright.run(in_node, &*self.open_page().await?, call, limit).await
            }
            None => Ok(StepOutcome::Passed),
        }
    }

    async fn run_in_wasm(
        &mut self,
        (position, index): (usize, u32),
        step: &PickleStep,
        binding: &Binding,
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
        let limit = view.repo.limits().hook_time();
        if let Some(this) = self.upcoming.iter().position(|&it| it == position) {
            self.upcoming.remove(this);
        }
        let (step, more) = (wit::step(step, &binding.arguments), self.upcoming.contains(&position));
        let outcome = guest.run_step(index, step, limit, more).await;
        self.printed.extend(guest.take_output().lines().flat_map(|line| [line, "\n"]));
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
                if let Some(page) = self.page.get() {
                    page.check_alive().await?;
                }
                match self.live.instance() {
                    Some(instance) => instance.check_alive().await?,
                    None => drop(client(self.live)?.version().await?),
                }
                Ok(Ending::Failed(Fault { at: at.clone(), step, message }))
            }
        }
    }
}

fn failed_by(Freeze(how): Freeze) -> Result<StepOutcome> {
    Ok(StepOutcome::Failed(how))
}
