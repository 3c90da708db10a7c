//! The pass without the plugin, in which each scenario that passed must fail.
//!
//! Two things make it quick, and each is given up as soon as it might have caused a failure:
//!
//! - A step's waits on the page are shortened to what it needed with the plugin, and a margin. The
//!   step itself goes on, so one that sleeps, or that swallows the timeout, still passes.
//! - Once a step is overdue, the next scenario starts beside it. That one finds the state that it
//!   would have found after the failure, so this is sound unless the step passes after all.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::Runner;
use super::features::Scenario;
use super::gherkin::StepKind;
use super::pass::{Pass, Run};
use super::play::{Allowance, Play, client};
use crate::browser::Retries;
use crate::container::{Client, Request};
use crate::error::{Error, Result};
use crate::wasm::live::behaviour::Ending;
use crate::wasm::live::{Live, Scene};

const WAIT_MARGIN: Duration = Duration::from_millis(2500);
const OVERDUE_MARGIN: Duration = Duration::from_millis(500);
/// For a step that never ends without the plugin.
const STEP_MARGIN: Duration = Duration::from_secs(30);
const HEARTBEAT: Duration = Duration::from_millis(250);
/// A page of A0 takes some 200 MB.
const MOST_PAGES: usize = 4;

/// The short cuts that are still allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Haste {
    shortens: bool,
    overlaps: bool,
}

/// Why a round does not count.
enum Void {
    /// A step passed after the next scenario had been let in.
    Overtaken,
    /// A step failed on a page that had lost requests.
    Disturbed,
}

/// How this run of a scenario compares with the green one so far.
#[derive(Default)]
struct Pace {
    green: Duration,
    red: Duration,
}

impl Pace {
    /// What a step that took `green` should take now. If the run is behind, the machine is slower.
    fn likely(&self, green: Duration) -> Duration {
        let second = Duration::from_secs(1);
        let slowdown = (self.red + second).div_duration_f64(self.green + second).max(1.0);
        green.mul_f64(slowdown)
    }

    /// What it may need. If the run is ahead, the page has had less time to get where it was.
    fn expect(&self, green: Duration) -> Duration {
        self.likely(green) + self.green.saturating_sub(self.red)
    }
}

fn wait_limit(expected: Duration) -> Duration {
    expected.mul_f64(1.5) + WAIT_MARGIN
}

impl Runner {
    pub async fn red_proof(&self, live: &Live, pass: &mut Pass) -> Result<()> {
        // A step's own screenshots must not replace those that show the plugin.
        let artifacts = live.artifacts().map(|artifacts| artifacts.folder("red-proof"));
        let live = &live.in_scene(Scene { artifacts, ..live.scene().clone() });
        let scenarios = self.features.scenarios.iter().zip(&mut pass.runs);
        let mut passed: Vec<_> =
            scenarios.filter(|(_, run)| run.ending == Some(Ending::Passed)).collect();
        let mut haste = Haste { shortens: true, overlaps: true };
        let mut retries = Retries::default();
        while !passed.is_empty() {
            // Each round starts with fresh module variables.
            if let Some(fault) =
                self.library(live).await?.faults.first().filter(|_| pass.load_faults.is_empty())
            {
                return Err(Error::no_verdict(format!(
                    "the steps do not load without the plugin: {}",
                    fault.message
                ))
                .at(fault.at.place()));
            }
            let work: Vec<_> = passed.iter().map(|(scenario, run)| (*scenario, &**run)).collect();
            let stalled = AtomicBool::new(false);
            let endings = tokio::select! {
                endings = self.round(live, &work, haste) => endings?,
                error = watch(client(live)?, &stalled) => return Err(error),
            };
            check_serving(client(live)?).await?;
            match endings {
                Err(Void::Overtaken) => haste.overlaps = false,
                Err(Void::Disturbed) => retries.spend()?,
                Ok(_) if stalled.load(Relaxed) && haste.shortens => haste.shortens = false,
                Ok(endings) => {
                    passed
                        .drain(..)
                        .zip(endings)
                        .for_each(|((_, run), ending)| run.without_plugin = Some(ending));
                }
            }
            tracing::debug!(?haste, done = passed.is_empty(), "ended a round of the red-proof");
        }
        Ok(())
    }

    async fn round(
        &self,
        live: &Live,
        work: &[(&Scenario, &Run)],
        haste: Haste,
    ) -> Result<Result<Vec<Ending>, Void>> {
        let mut endings = vec![Ending::Unrunnable; work.len()];
        let mut waiting = work.iter().enumerate();
        let mut running = FuturesUnordered::new();
        // It opens, or is dropped, when the latest scenario lets the next one in.
        let mut gate = None;
        loop {
            if gate.is_none()
                && running.len() < MOST_PAGES
                && let Some((index, &(scenario, run))) = waiting.next()
            {
                let (key, opened) = oneshot::channel::<()>();
                let haste = Haste { overlaps: haste.overlaps && index + 1 < work.len(), ..haste };
                running
                    .push(async move { (index, self.lap(live, scenario, run, haste, key).await) });
                gate = Some(opened);
            }
            tokio::select! {
                Some(_) = async { Some(gate.as_mut()?.await) } => gate = None,
                Some((index, lap)) = running.next() => match lap? {
                    Ok(ending) => endings[index] = ending,
                    Err(void) => return Ok(Err(void)),
                },
                else => return Ok(Ok(endings)),
            }
        }
    }

    async fn lap(
        &self,
        live: &Live,
        scenario: &Scenario,
        run: &Run,
        haste: Haste,
        key: oneshot::Sender<()>,
    ) -> Result<Result<Ending, Void>> {
        let mut key = Some(key);
        let mut play = Play::open(self, live, scenario, &run.bindings, false).await?;
        // An `After` hook would clean up under the feet of the next scenario.
        let overlaps =
            haste.overlaps && !play.seat.as_ref().is_some_and(|seat| seat.has_after_hooks);
        let mut ending = play.hooks("before", scenario).await?;
        let mut pace = Pace::default();
        for ((step, binding), &green) in
            scenario.steps.iter().zip(&run.bindings).zip(&run.step_times)
        {
            if ending != Ending::Passed {
                break;
            }
            if binding.is_wasm() {
                play.page.make_ready().await?;
            }
            let (expected, started) = (pace.expect(green), Instant::now());
            let allowance = match haste.shortens {
                true => Allowance {
                    whole: self.allowance().whole.min(expected * 5 + STEP_MARGIN),
                    wait: Some(wait_limit(expected)),
                },
                false => self.allowance(),
            };
            let mut running = pin!(play.step(&step.at, &step.gherkin, binding, allowance));
            let patience = match overlaps && step.gherkin.kind != StepKind::Context {
                true => pace.likely(green).mul_f64(1.25) + OVERDUE_MARGIN,
                false => Duration::MAX,
            };
            ending = match timeout(patience, &mut running).await {
                Ok(ending) => ending?,
                Err(_) => {
                    drop(key.take());
                    running.await?
                }
            };
            tracing::debug!(step = step.written(), ?green, ?expected, took = ?started.elapsed(), "without the plugin");
            if key.is_none() && ending == Ending::Passed {
                return Ok(Err(Void::Overtaken));
            }
            pace = Pace { green: pace.green + green, red: pace.red + started.elapsed() };
        }
        if play.is_void(&ending) {
            return Ok(Err(Void::Disturbed));
        }
        if ending != Ending::Passed {
            play.page.check_on_a0()?;
        }
        // Whatever they make of the plugin's absence, it is no step's doing.
        play.hooks("after", scenario).await?;
        if run.is_last_in_node {
            play.hooks("afterAll", scenario).await?;
        }
        Ok(Ok(ending))
    }
}

/// Notes when A0, or the whole machine, stands still for longer than the margin allows.
async fn watch(client: &Client, stalled: &AtomicBool) -> Error {
    loop {
        let started = Instant::now();
        sleep(HEARTBEAT).await;
        let mut answer = pin!(client.cookies());
        let answered = match timeout(WAIT_MARGIN, &mut answer).await {
            Ok(answered) => answered,
            Err(_) => {
                stalled.store(true, Relaxed);
                answer.await
            }
        };
        if let Err(error) = answered {
            return error.context("during the red-proof");
        }
        stalled.fetch_or(started.elapsed() > HEARTBEAT + WAIT_MARGIN, Relaxed);
    }
}

/// Every scenario would fail on an A0 that serves no web UI.
async fn check_serving(client: &Client) -> Result<()> {
    match client.request(&Request::get("/")).await? {
        Ok(response) if response.status == 200 => Ok(()),
        _ => Err(Error::no_verdict(
            "A0 serves no web UI after the uninstall, so a failing scenario proves nothing",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_gets_more_than_it_needed_and_more_still_when_the_run_is_behind_or_ahead() {
        let seconds = Duration::from_secs;
        let limit = |green, red| {
            wait_limit(Pace { green: seconds(green), red: seconds(red) }.expect(seconds(4)))
        };
        assert_eq!(limit(3, 3), Duration::from_millis(8_500));
        assert_eq!(limit(3, 7), Duration::from_millis(14_500));
        assert_eq!(limit(3, 1), Duration::from_millis(11_500));
    }
}
