//! The pass with the plugin installed.

use std::time::Instant;

use super::evidence::Evidence;
use super::features::Scenario;
use super::gherkin::StepKind;
use super::library::{Binding, Library};
use super::options::Trace;
use super::pass::{Pass, Run};
use super::play::{Play, client};
use super::{Runner, plugin_state};
use crate::browser::Retries;
use crate::error::Result;
use crate::wasm::live::Live;
use crate::wasm::live::behaviour::Ending;

impl Runner {
    /// `pass` holds what ran, even if trouble ends it early.
    pub async fn green(&self, live: &Live, pass: &mut Pass) -> Result<()> {
        let library = self.library(live).await?;
        self.plan(&library, pass);
        let mut evidence = Evidence::begin(self, live).await?;
        let played = self.play_all(live, &library, pass, &mut evidence).await;
        let saved = evidence.finish(pass).await;
        played.and(saved)
    }

    fn plan(&self, library: &Library, pass: &mut Pass) {
        pass.load_faults = [&self.features.faults[..], &library.faults].concat();
        pass.patterns = library.definitions.iter().map(|it| it.written.clone()).collect();
        for scenario in &self.features.scenarios {
            let failed_to_load =
                library.faults.iter().any(|fault| fault.at.path == scenario.at.path);
            let (bindings, ending) = match (&scenario.skipped, library.bind(scenario)) {
                (Some(why), _) => (Vec::new(), Some(Ending::Skipped(why.clone()))),
                (None, Ok(_)) if failed_to_load => (Vec::new(), Some(Ending::Unrunnable)),
                (None, Ok(bindings)) => (bindings, None),
                (None, Err(unbound)) => {
                    pass.unbound.extend(unbound);
                    (Vec::new(), Some(Ending::Unrunnable))
                }
            };
            pass.runs.push(Run { bindings, ending, ..Run::default() });
        }
        if let Some(run) =
            pass.runs.iter_mut().rfind(|run| !run.bindings.iter().all(Binding::is_wasm))
        {
            run.is_last_in_node = true;
        }
    }

    async fn play_all(
        &self,
        live: &Live,
        library: &Library,
        pass: &mut Pass,
        evidence: &mut Evidence<'_>,
    ) -> Result<()> {
        let mut used = None;
        for (scenario, run) in self.features.scenarios.iter().zip(&mut pass.runs) {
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
            let (play, mut ending) = loop {
                let mut play =
                    Play::open(self, live, scenario, &run.bindings, self.trace != Trace::Off)
                        .await?;
                let ending = self.play(&mut play, scenario, run).await?;
                if !play.is_void(&ending) {
                    break (play, ending);
                }
                retries.spend()?;
                run.step_times.clear();
                play.hooks("after", scenario).await?;
                plugin_state::restore(client(live)?, live.plugin_name(), before.as_ref()).await?;
            };
            let picture = evidence.take_picture(&play, &ending).await?;
            for moment in ["after"].into_iter().chain(run.is_last_in_node.then_some("afterAll")) {
                if let (Ending::Passed, failed @ Ending::Failed(_)) =
                    (&ending, play.hooks(moment, scenario).await?)
                {
                    ending = failed;
                }
            }
            run.time = started.elapsed();
            run.evidence = evidence.of_scenario(scenario, &play, &ending, picture).await?;
            let restored =
                plugin_state::restore(client(live)?, live.plugin_name(), before.as_ref()).await?;
            tracing::debug!(scenario = scenario.name, time = ?run.time, steps = ?run.step_times, "played");
            used = (ending == Ending::Passed && !restored).then_some(play);
            run.ending = Some(ending);
        }
        evidence.of_tour(&self.tour(live, library, used).await?).await
    }

    async fn play(
        &self,
        play: &mut Play<'_>,
        scenario: &Scenario,
        run: &mut Run,
    ) -> Result<Ending> {
        let mut ending = play.hooks("before", scenario).await?;
        // The clip leaves out the loading that a `Given` does.
        let opens_with_given =
            scenario.steps.len() > 1 && scenario.steps[0].gherkin.kind == StepKind::Context;
        for (index, (step, binding)) in scenario.steps.iter().zip(&run.bindings).enumerate() {
            if ending != Ending::Passed {
                break;
            }
            if binding.is_wasm() {
                play.page.make_ready().await?;
            }
            if index == usize::from(opens_with_given) {
                play.page.start_recording();
            }
            let started = Instant::now();
            ending = play.step(&step.at, &step.gherkin, binding, self.allowance()).await?;
            run.step_times.push(started.elapsed());
        }
        Ok(ending)
    }
}
