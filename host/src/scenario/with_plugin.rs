//! Runs the scenarios with the plugin installed.

use std::time::Instant;

use a0kit_gherkin::StepKind;

use super::evidence::Evidence;
use super::execution::Execution;
use super::features::Scenario;
use super::library::{Binding, Library};
use super::model::Ending;
use super::options::Trace;
use super::plugin_state;
use super::results::{Results, ScenarioResult};
use super::runner::{Runner, client};
use crate::browser::Retries;
use crate::error::Result;
use crate::wasm::live::Access;

impl Runner {
    /// `results` holds what ran, even if an error ends it early.
    pub async fn run_with_plugin(&self, live: &Access, results: &mut Results) -> Result<()> {
        let library = self.library(live).await?;
        self.bind_all(&library, results);
        let mut evidence = Evidence::begin(self, live).await?;
        let ran = self.run_all(live, &library, results, &mut evidence).await;
        let saved = evidence.finish(results).await;
        ran.and(saved)
    }

    fn bind_all(&self, library: &Library, results: &mut Results) {
        results.load_faults = [&self.features.faults[..], &library.faults].concat();
        results.patterns = library.definitions.iter().map(|it| it.written.clone()).collect();
        for scenario in &self.features.scenarios {
            let failed_to_load =
                library.faults.iter().any(|fault| fault.at.path == scenario.at.path);
            let (bindings, ending) = match (&scenario.skipped, library.bind(scenario)) {
                (Some(why), _) => (Vec::new(), Some(Ending::Skipped(why.clone()))),
                (None, Ok(_)) if failed_to_load => (Vec::new(), Some(Ending::Unrunnable)),
                (None, Ok(bindings)) => (bindings, None),
                (None, Err(unbound)) => {
                    results.unbound.extend(unbound);
                    (Vec::new(), Some(Ending::Unrunnable))
                }
            };
            results.scenarios.push(ScenarioResult {
                bindings,
                ending,
                ..ScenarioResult::default()
            });
        }
        if let Some(run) =
            results.scenarios.iter_mut().rfind(|run| !run.bindings.iter().all(Binding::is_wasm))
        {
            run.is_last_in_node = true;
        }
    }

    async fn run_all(
        &self,
        live: &Access,
        library: &Library,
        results: &mut Results,
        evidence: &mut Evidence<'_>,
    ) -> Result<()> {
        let mut used = None;
        for (scenario, run) in self.features.scenarios.iter().zip(&mut results.scenarios) {
            if run.ending.is_some() {
                continue;
            }
            drop(used.take());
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
                    Execution::open(self, live, scenario, &run.bindings, self.trace != Trace::Off)
                        .await?;
                let ending = self.run_steps(&mut execution, scenario, run).await?;
                if !execution.must_start_over(&ending) {
                    break (execution, ending);
                }
                retries.count()?;
                run.step_times.clear();
                execution.hooks("after", scenario).await?;
                plugin_state::restore(client(live)?, live.plugin_name(), before.as_ref()).await?;
            };
            let picture = evidence.take_picture(&execution, &ending).await?;
            for moment in ["after"].into_iter().chain(run.is_last_in_node.then_some("afterAll")) {
                if let (Ending::Passed, failed @ Ending::Failed(_)) =
                    (&ending, execution.hooks(moment, scenario).await?)
                {
                    ending = failed;
                }
            }
            run.time = started.elapsed();
            run.evidence = evidence.of_scenario(scenario, &execution, &ending, picture).await?;
            let restored =
                plugin_state::restore(client(live)?, live.plugin_name(), before.as_ref()).await?;
            tracing::debug!(scenario = scenario.name, time = ?run.time, steps = ?run.step_times, "ran");
            used = (ending == Ending::Passed && !restored).then_some(execution);
            run.ending = Some(ending);
        }
        evidence.of_tour(&self.tour(live, library, used).await?).await
    }

    async fn run_steps(
        &self,
        execution: &mut Execution<'_>,
        scenario: &Scenario,
        run: &mut ScenarioResult,
    ) -> Result<Ending> {
        let mut ending = execution.hooks("before", scenario).await?;
        // The clip leaves out the loading that a `Given` does.
        let opens_with_given =
            scenario.steps.len() > 1 && scenario.steps[0].gherkin.kind == StepKind::Context;
        for (index, (step, binding)) in scenario.steps.iter().zip(&run.bindings).enumerate() {
            if ending != Ending::Passed {
                break;
            }
            if binding.is_wasm() {
                execution.page.connect_driver().await?;
            }
            if index == usize::from(opens_with_given) {
                execution.page.start_recording();
            }
            let started = Instant::now();
            ending = execution.step(&step.at, &step.gherkin, binding, self.time_limits()).await?;
            run.step_times.push(started.elapsed());
        }
        Ok(ending)
    }
}
