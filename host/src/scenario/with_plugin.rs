//! Runs the scenarios with the plugin installed.

use std::time::Instant;

use a0kit_gherkin::StepKind;

use super::clues::{Clues, ServerException};
use super::evidence::Evidence;
use super::execution::{Execution, Moment};
use super::features::Scenario;
use super::library::{Binding, Library};
use super::model::{Ending, Fault};
use super::options::Trace;
use super::results::{Results, ScenarioResult};
use super::runner::{NO_BROWSER, Runner, client};
use super::step_log::Logs;
use super::{playwright, plugin_state};
use crate::browser::{Freeze, Retries};
use crate::error::Result;
use crate::wasm::live::Access;
use crate::wasm::live::behaviour::Record;

impl Runner {
    /// The record of a run in which no scenario has begun, if it is certain that some step has no
    /// single definition. It needs no A0.
    pub(crate) async fn unbound_steps(&self, live: &Access) -> Result<Option<Record>> {
        let bind = |library: &Library| {
            let mut results = Results::default();
            self.bind_all(library, &mut results);
            (library.faults.is_empty() && !results.unbound.is_empty()).then_some(results)
        };
        let mut library = Library::of(&self.runtime, &self.view, &self.components).await?;
        if let Some(playwright) = self.playwright.as_ref().filter(|_| bind(&library).is_some())
            && !playwright
                .preview(&self.features.scenarios, self.environment(live)?, &mut library)
                .await
        {
            return Ok(None);
        }
        Ok(bind(&library).map(|mut results| self.record(&mut results, None)))
    }

    /// `results` holds what ran, even if an error ends it early. `on_failure` gets the words of each
    /// failure while its page is still open.
    pub(crate) async fn run_with_plugin(
        &self,
        live: &Access,
        results: &mut Results,
        on_failure: impl AsyncFn(&str),
    ) -> Result<()> {
        let library = self.library(live).await?;
        self.bind_all(&library, results);
        let mut evidence = Evidence::begin(self, live).await?;
        let ran = self.run_all(live, &library, results, &mut evidence, on_failure).await;
        let saved = evidence.finish(results).await;
        ran.and(saved)
    }

    fn bind_all(&self, library: &Library, results: &mut Results) {
        results.load_faults = [&self.features.faults[..], &library.faults].concat();
        results.patterns = library.definitions.iter().map(|it| it.written.clone()).collect();
        let lacks_steps =
            self.browser.is_none() && !playwright::step_files(&self.view.repo).is_empty();
        let left_out = || (Vec::new(), Some(Ending::Skipped(NO_BROWSER.into())));
        for scenario in &self.features.scenarios {
            let failed_to_load =
                library.faults.iter().any(|fault| fault.at.path == scenario.at.path);
            let (mut bindings, ending) = match (&scenario.skipped, library.bind(scenario)) {
                (Some(why), _) => (Vec::new(), Some(Ending::Skipped(why.clone()))),
                (None, _) if scenario.is_script && self.browser.is_none() => left_out(),
                (None, Err(_)) if lacks_steps => left_out(),
                (None, Ok(_)) if failed_to_load => (Vec::new(), Some(Ending::Unrunnable)),
                (None, Ok(bindings)) => (bindings, None),
                (None, Err(unbound)) => {
                    results.unbound.extend(unbound);
                    (Vec::new(), Some(Ending::Unrunnable))
                }
            };
            // A step of the plugin's own may do something that an open page is meant to notice.
            let may_act_on_page = self.has_web_ui && bindings.iter().any(|it| !it.is_bundled);
            if let Some(first) = bindings.first_mut() {
                first.needs_page |= may_act_on_page || !self.judges.pages_on_demand;
            }
            let is_hooked = ending.is_none() && library.hooked.contains(&scenario.tags);
            let in_node = is_hooked || !bindings.iter().all(Binding::is_wasm);
            let result = ScenarioResult { bindings, in_node, ending, ..ScenarioResult::default() };
            results.scenarios.push(result);
        }
    }

    async fn run_all(
        &self,
        live: &Access,
        library: &Library,
        results: &mut Results,
        evidence: &mut Evidence<'_>,
        on_failure: impl AsyncFn(&str),
    ) -> Result<()> {
        let (mut used, mut frozen_tour, mut needs_tour) = (None, None, self.judges.tour);
        let last_in_node = results.scenarios.iter().rposition(|run| run.in_node);
        let runs = self.features.scenarios.iter().zip(&mut results.scenarios);
        for (index, (scenario, run)) in runs.enumerate() {
            if frozen_tour.is_some() {
                run.ending.get_or_insert(Ending::Skipped("the web UI freezes".into()));
            }
            if run.ending.is_some() {
                continue;
            }
            drop(used.take());
            // Earlier ones are none of this scenario's.
            ServerException::take(live, &self.view.repo).await;
            let started = Instant::now();
            // Playwright steps were written for a runner that restores nothing.
            let restores = run.bindings.iter().any(Binding::is_wasm);
            let before = match restores {
                true => plugin_state::read(client(live)?, live.plugin_name()).await?,
                false => None,
            };
            let mut retries = Retries::default();
            let (execution, mut ending) = loop {
                let mut execution =
                    Execution::open(self, live, scenario, run, self.trace != Trace::Off).await?;
                let logs = &mut evidence.step_logs;
                let ending = self.run_steps(&mut execution, scenario, run, logs).await?;
                if !execution.must_start_over(&ending) {
                    break (execution, ending);
                }
                retries.count()?;
                run.step_times.clear();
                run.step_evidence.clear();
                execution.hooks(Moment::After, scenario).await?;
                plugin_state::restore(client(live)?, live.plugin_name(), before.as_ref()).await?;
            };
            let picture = evidence.take_picture(scenario, &execution).await?;
            ending = with_freeze(ending, execution.page.freeze(), scenario);
            let screenshot = picture.as_ref().and_then(|picture| picture.file.clone());
            if let Some(last) = run.step_evidence.last_mut().filter(|it| it.evidence.is_empty()) {
                last.evidence.extend(screenshot.clone());
            }
            run.time = started.elapsed();
            if let Ending::Failed(fault) = &ending {
                let fault = self.explain(live, fault, run, screenshot).await;
                let (place, name) = (fault.at.place(), &scenario.name);
                on_failure(&format!("{place}: the scenario \"{name}\" fails\n{}", fault.message))
                    .await;
                run.explained = Some(fault);
            }
            let started = Instant::now();
            let after_all = (last_in_node == Some(index)).then_some(Moment::AfterAll);
            for moment in [Moment::After].into_iter().chain(after_all) {
                if let (Ending::Passed, failed @ Ending::Failed(_)) =
                    (&ending, execution.hooks(moment, scenario).await?)
                {
                    ending = failed;
                }
            }
            run.time += started.elapsed();
            run.evidence = evidence.of_scenario(scenario, &execution, &ending, picture).await?;
            run.conversations = live.end_chats().await;
            let restored =
                plugin_state::restore(client(live)?, live.plugin_name(), before.as_ref()).await?;
            tracing::debug!(scenario = scenario.name, time = ?run.time, steps = ?run.step_times, "ran");
            let froze = execution.page.freeze().is_some();
            let has_page = execution.page.get().is_some();
            needs_tour |= has_page;
            used = (has_page && ending == Ending::Passed && !restored).then_some(execution);
            run.ending = Some(ending);
            if froze {
                // If every page freezes, the other scenarios would only take long to say the same.
                let tour = self.tour(live, library, None).await?;
                frozen_tour = tour.page.freeze().map(|_| tour);
            }
        }
        let tour = match frozen_tour {
            Some(tour) => tour,
            None if needs_tour => self.tour(live, library, used).await?,
            None => return Ok(()),
        };
        results.has_toured = true;
        // Node closes its own pages.
        results.tour_page = tour.page.get().filter(|_| tour.in_node.is_none()).cloned();
        evidence.of_tour(&tour).await
    }

    async fn explain(
        &self,
        live: &Access,
        fault: &Fault,
        run: &ScenarioResult,
        screenshot: Option<String>,
    ) -> Fault {
        let exception = ServerException::take(live, &self.view.repo).await;
        let printed = run.step_evidence.iter().map(|step| &*step.printed).collect();
        let clues = Clues { exception, printed, screenshot };
        let Fault { at, step, message } = fault;
        let what = if step.is_empty() { "the scenario".into() } else { format!("`{step}`") };
        let message = clues.explain(live, &format!("{what} at {}:{}", at.path, at.line), message);
        Fault {
            at: clues.exception.map_or_else(|| at.clone(), |it| it.at),
            step: step.clone(),
            message,
        }
    }

    async fn run_steps(
        &self,
        execution: &mut Execution<'_>,
        scenario: &Scenario,
        run: &mut ScenarioResult,
        logs: &mut Logs<'_>,
    ) -> Result<Ending> {
        let mut ending = execution.hooks(Moment::Before, scenario).await?;
        // The clip leaves out the loading that a `Given` does.
        let opens_with_given =
            scenario.steps.len() > 1 && scenario.steps[0].gherkin.kind == StepKind::Context;
        for (index, (step, binding)) in scenario.steps.iter().zip(&mut run.bindings).enumerate() {
            if ending == Ending::Passed {
                ending = execution.before_step(scenario, step, binding).await?;
            }
            if ending != Ending::Passed {
                break;
            }
            if index == usize::from(opens_with_given) {
                execution.page.start_recording();
            }
            execution.page.take_opening_time();
            let started = Instant::now();
            ending = execution.step(&step.at, &step.gherkin, binding).await?;
            run.step_times
                .push(started.elapsed().saturating_sub(execution.page.take_opening_time()));
            // The red-proof then opens the page first, so that its loading is not taken for a wait.
            binding.needs_page = execution.page.get().is_some();
            let after = execution.hooks(Moment::AfterStep, scenario).await?;
            if ending == Ending::Passed {
                ending = after;
            }
            // The last step that runs gets the scenario's picture.
            let goes_on = ending == Ending::Passed && index + 1 < scenario.steps.len();
            let picture = goes_on.then(|| format!("scenarios/{}/{}.jpg", scenario.id, index + 1));
            run.step_evidence.push(logs.of_step(execution, picture).await?);
        }
        match ending {
            Ending::Passed => execution.finish(scenario).await,
            ending => Ok(ending),
        }
    }
}

/// A freeze may show only after the last step, or after a step has given up waiting.
fn with_freeze(ending: Ending, freeze: Option<Freeze>, scenario: &Scenario) -> Ending {
    match (ending, freeze) {
        (ending, None) => ending,
        (Ending::Failed(fault), Some(Freeze(message))) => {
            Ending::Failed(Fault { message, ..fault })
        }
        (_, Some(Freeze(message))) => {
            Ending::Failed(Fault { at: scenario.at.clone(), step: String::new(), message })
        }
    }
}
