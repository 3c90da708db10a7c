//! Runs the scenarios again without the plugin. Each one that passed must now fail.
//!
//! Two things make it quick, and each is given up as soon as it might have caused a failure:
//!
//! - A step's waits on the page are shortened to what it needed with the plugin, and a margin. The
//!   step itself goes on, so one that sleeps, or that swallows the timeout, still passes.
//! - Once a step is overdue, the next scenario starts beside it. That one finds the state that it
//!   would have found after the failure, so this is sound unless the step passes after all.

use std::pin::pin;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use a0kit_gherkin::StepKind;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::execution::{Execution, TimeLimits};
use super::features::Scenario;
use super::model::Ending;
use super::results::{Results, ScenarioResult};
use super::runner::{Runner, client};
use crate::a0::{Client, Request};
use crate::browser::Retries;
use crate::error::{Error, Result};
use crate::wasm::live::{Access, HookContext};

const WAIT_MARGIN: Duration = Duration::from_millis(2500);
const OVERDUE_MARGIN: Duration = Duration::from_millis(500);
/// For a step that never ends without the plugin.
const STEP_MARGIN: Duration = Duration::from_secs(30);
const HEARTBEAT: Duration = Duration::from_millis(250);
/// A page of A0 takes some 200 MB.
const MOST_PAGES: usize = 4;

/// The short cuts that are still allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Shortcuts {
    shortens: bool,
    overlaps: bool,
}

/// How a round, or one scenario in it, ended.
enum Attempt<T> {
    Counts(T),
    /// A step passed after the next scenario had been started beside it.
    Overlapped,
    /// A step failed on a page that had lost requests.
    LostRequests,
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
    pub async fn red_proof(&self, live: &Access, results: &mut Results) -> Result<()> {
        // A step's own screenshots must not replace those that show the plugin.
        let artifacts = live.artifacts().map(|artifacts| artifacts.folder("red-proof"));
        let live = &live.with_context(HookContext { artifacts, ..live.context().clone() });
        let scenarios = self.features.scenarios.iter().zip(&mut results.scenarios);
        let mut passed: Vec<_> =
            scenarios.filter(|(_, run)| run.ending == Some(Ending::Passed)).collect();
        let mut shortcuts = Shortcuts { shortens: true, overlaps: true };
        let mut retries = Retries::default();
        while !passed.is_empty() {
            // Each round starts with fresh module variables.
            if let Some(fault) =
                self.library(live).await?.faults.first().filter(|_| results.load_faults.is_empty())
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
                endings = self.round(live, &work, shortcuts) => endings?,
                error = watch(client(live)?, &stalled) => return Err(error),
            };
            check_serving(client(live)?).await?;
            match endings {
                Attempt::Overlapped => shortcuts.overlaps = false,
                Attempt::LostRequests => retries.count()?,
                Attempt::Counts(_) if stalled.load(Relaxed) && shortcuts.shortens => {
                    shortcuts.shortens = false
                }
                Attempt::Counts(endings) => {
                    passed
                        .drain(..)
                        .zip(endings)
                        .for_each(|((_, run), ending)| run.without_plugin = Some(ending));
                }
            }
            tracing::debug!(?shortcuts, done = passed.is_empty(), "ended a round of the red-proof");
        }
        Ok(())
    }

    async fn round(
        &self,
        live: &Access,
        work: &[(&Scenario, &ScenarioResult)],
        shortcuts: Shortcuts,
    ) -> Result<Attempt<Vec<Ending>>> {
        let mut endings = vec![Ending::Unrunnable; work.len()];
        let mut waiting = work.iter().enumerate();
        let mut running = FuturesUnordered::new();
        // It ends when the latest scenario lets the next one start.
        let mut waiting_to_start = None;
        loop {
            if waiting_to_start.is_none()
                && running.len() < MOST_PAGES
                && let Some((index, &(scenario, run))) = waiting.next()
            {
                let (hold_next, released) = oneshot::channel::<()>();
                let shortcuts = Shortcuts {
                    overlaps: shortcuts.overlaps && index + 1 < work.len(),
                    ..shortcuts
                };
                running.push(async move {
                    (
                        index,
                        self.run_without_plugin(live, scenario, run, shortcuts, hold_next).await,
                    )
                });
                waiting_to_start = Some(released);
            }
            tokio::select! {
                Some(_) = async { Some(waiting_to_start.as_mut()?.await) } => waiting_to_start = None,
                Some((index, attempt)) = running.next() => match attempt? {
                    Attempt::Counts(ending) => endings[index] = ending,
                    Attempt::Overlapped => return Ok(Attempt::Overlapped),
                    Attempt::LostRequests => return Ok(Attempt::LostRequests),
                },
                else => return Ok(Attempt::Counts(endings)),
            }
        }
    }

    async fn run_without_plugin(
        &self,
        live: &Access,
        scenario: &Scenario,
        run: &ScenarioResult,
        shortcuts: Shortcuts,
        hold_next: oneshot::Sender<()>,
    ) -> Result<Attempt<Ending>> {
        let mut hold_next = Some(hold_next);
        let mut execution = Execution::open(self, live, scenario, &run.bindings, false).await?;
        // An `After` hook would clean up under the feet of the next scenario.
        let overlaps = shortcuts.overlaps
            && !execution.in_node.as_ref().is_some_and(|in_node| in_node.has_after_hooks);
        let mut ending = execution.hooks("before", scenario).await?;
        let mut pace = Pace::default();
        for ((step, binding), &green) in
            scenario.steps.iter().zip(&run.bindings).zip(&run.step_times)
        {
            if ending != Ending::Passed {
                break;
            }
            if binding.is_wasm() {
                execution.page.connect_driver().await?;
            }
            let (expected, started) = (pace.expect(green), Instant::now());
            let limits = match shortcuts.shortens {
                true => TimeLimits {
                    whole: self.time_limits().whole.min(expected * 5 + STEP_MARGIN),
                    wait: Some(wait_limit(expected)),
                },
                false => self.time_limits(),
            };
            let mut running = pin!(execution.step(&step.at, &step.gherkin, binding, limits));
            let overdue_after = match overlaps && step.gherkin.kind != StepKind::Context {
                true => pace.likely(green).mul_f64(1.25) + OVERDUE_MARGIN,
                false => Duration::MAX,
            };
            ending = match timeout(overdue_after, &mut running).await {
                Ok(ending) => ending?,
                Err(_) => {
                    drop(hold_next.take());
                    running.await?
                }
            };
            tracing::debug!(step = step.written(), ?green, ?expected, took = ?started.elapsed(), "without the plugin");
            if hold_next.is_none() && ending == Ending::Passed {
                return Ok(Attempt::Overlapped);
            }
            pace = Pace { green: pace.green + green, red: pace.red + started.elapsed() };
        }
        if execution.must_start_over(&ending) {
            return Ok(Attempt::LostRequests);
        }
        if ending != Ending::Passed {
            execution.page.check_on_a0()?;
        }
        // Whatever they make of the plugin's absence, it is no step's doing.
        execution.hooks("after", scenario).await?;
        if run.is_last_in_node {
            execution.hooks("afterAll", scenario).await?;
        }
        Ok(Attempt::Counts(ending))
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
