//! One scenario on a fresh page, step by step, wherever each step is defined.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::Runner;
use super::features::Scenario;
use super::gherkin::{PickleStep, StepKind};
use super::library::{Binding, Body};
use super::playwright::Seat;
use crate::browser::{NETWORK_CHANGED, Page};
use crate::container::Client;
use crate::error::{Error, Result};
use crate::wasm::Guest;
use crate::wasm::live::Live;
use crate::wasm::live::behaviour::{Ending, Fault, Location};
use crate::wasm::live::steps::{self, Failure};

/// The time that a step is given.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub whole: Duration,
    /// For each wait on the page, whatever the step asks for.
    pub wait: Option<Duration>,
}

pub struct Play<'a> {
    runner: &'a Runner,
    live: &'a Live,
    pub page: Arc<Page>,
    /// Only for a scenario with Playwright steps.
    pub seat: Option<Seat>,
    /// By their position among the runner's components.
    guests: HashMap<usize, Guest>,
}

pub fn client(live: &Live) -> Result<&Client> {
    live.client().ok_or_else(|| Error::no_verdict("no A0 is running"))
}

impl<'a> Play<'a> {
    /// For Wasm steps only.
    pub async fn plain(runner: &'a Runner, live: &'a Live) -> Result<Self> {
        let page = Page::open(&runner.browser, client(live)?).await?;
        Ok(Self { runner, live, page: Arc::new(page), seat: None, guests: HashMap::new() })
    }

    pub async fn open(
        runner: &'a Runner,
        live: &'a Live,
        scenario: &Scenario,
        bindings: &[Binding],
        trace: bool,
    ) -> Result<Self> {
        let Some(playwright) =
            runner.playwright.as_ref().filter(|_| !bindings.iter().all(Binding::is_wasm))
        else {
            return Self::plain(runner, live).await;
        };
        let (seat, target) = playwright.open(scenario, trace).await?;
        let page = Page::adopt(&runner.browser, client(live)?, &target).await?;
        Ok(Self { runner, live, page: Arc::new(page), seat: Some(seat), guests: HashMap::new() })
    }

    /// Whether the scenario failed on a page that was disturbed, and so has to start over.
    pub fn is_void(&self, ending: &Ending) -> bool {
        matches!(ending, Ending::Failed(fault) if self.page.is_disturbed() || fault.message.contains(NETWORK_CHANGED))
    }

    /// Runs the `before`, `after` or `afterAll` hooks of the Playwright steps.
    pub async fn hooks(&self, moment: &str, scenario: &Scenario) -> Result<Ending> {
        let limit = self.runner.allowance().whole;
        let result = self.in_node(("hooks", json!({ "moment": moment })), limit).await?;
        let result = result.map_err(|failure| match failure {
            Failure::Failed(why) => {
                Failure::Failed(format!("a hook that runs {moment} it failed: {why}"))
            }
            other => other,
        });
        self.ending(result, &scenario.at, String::new()).await
    }

    pub async fn step(
        &mut self,
        at: &Location,
        step: &PickleStep,
        binding: &Binding,
        allowance: Allowance,
    ) -> Result<Ending> {
        let in_node = |which: Value| {
            let params = json!({
                "step": which,
                "args": binding.arguments.iter().map(|it| it.to_json()).collect::<Value>(),
                "table": step.table,
                "docString": step.doc_string.as_ref().map(|doc| &doc.content),
                "waitLimit": allowance.wait.map(|wait| wait.as_millis() as u64),
            });
            self.in_node(("step", params), allowance.whole)
        };
        let result = match binding.body {
            Body::Playwright { index } => in_node(index.into()).await?,
            Body::Script => in_node(at.path.as_str().into()).await?,
            Body::Wasm { component, index } => {
                self.in_wasm((component, index), step, binding, allowance).await?
            }
        };
        self.ending(result, at, format!("{} {}", step.keyword, step.text)).await
    }

    async fn in_node(&self, call: (&str, Value), limit: Duration) -> Result<Result<(), Failure>> {
        match self
            .runner
            .playwright
            .as_ref()
            .zip(self.seat.as_ref().filter(|seat| !seat.was_ended()))
        {
            Some((playwright, seat)) => playwright.run(seat, &self.page, call, limit).await,
            None => Ok(Ok(())),
        }
    }

    async fn in_wasm(
        &mut self,
        (position, index): (usize, u32),
        step: &PickleStep,
        binding: &Binding,
        allowance: Allowance,
    ) -> Result<Result<(), Failure>> {
        let Runner { engine, view, components, .. } = self.runner;
        let component = &components[position];
        let guest = match self.guests.entry(position) {
            Entry::Occupied(guest) => guest.into_mut(),
            Entry::Vacant(place) => {
                place.insert(engine.guest(&component.program, view.clone()).await?)
            }
        };
        let caller = format!("{} {}", step.keyword, step.text);
        let live = self.live.acting_as(&caller, component.program.digest, component.grants.clone());
        guest.connect(live.on_page(self.page.clone()));
        self.page.limit_waits(allowance.wait);
        let step = steps::Step {
            kind: match step.kind {
                StepKind::Context => steps::StepKind::Context,
                StepKind::Action | StepKind::Unknown => steps::StepKind::Action,
                StepKind::Outcome => steps::StepKind::Outcome,
            },
            text: step.text.clone(),
            arguments: binding
                .arguments
                .iter()
                .map(|it| it.text.clone().unwrap_or_default())
                .collect(),
            table: step.table.clone().unwrap_or_default(),
            doc_string: step.doc_string.as_ref().map(|doc| doc.content.clone()),
        };
        let ran = guest.run_step(index, step, allowance.whole).await;
        if let Some(trouble) = live.trouble() {
            return Err(trouble);
        }
        Ok(ran.unwrap_or_else(|crash| match component.own {
            true => Err(Failure::Failed(crash)),
            false => Err(Failure::Other(crash)),
        }))
    }

    /// A failure counts only while the browser and A0 are well.
    async fn ending(
        &self,
        result: Result<(), Failure>,
        at: &Location,
        step: String,
    ) -> Result<Ending> {
        match result {
            Ok(()) => Ok(Ending::Passed),
            Err(Failure::Skipped(why)) => Ok(Ending::Skipped(why)),
            Err(Failure::Other(why)) => {
                Err(Error::no_verdict(format!("the step `{step}` could not do its work: {why}"))
                    .at(at.place()))
            }
            Err(Failure::Failed(message)) => {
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
