//! Runs the scenarios again without the plugin. Each one that passed must now fail.
//!
//! Every step gets its full time, and failing mostly means waiting in vain. So the scenarios take
//! turns: one acts at a time, and it gives up its turn while an overdue step waits for its page. The
//! next one then finds what it would have found after the failure. If the step does anything but
//! fail in that very wait, the round starts over, and the step keeps its turn.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::pin;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use a0kit_gherkin::StepKind;
use futures_util::{StreamExt, stream};
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::{sleep, timeout};

use super::execution::{Execution, Moment};
use super::features::{Scenario, Step};
use super::model::{Ending, Fault};
use super::results::{Results, ScenarioResult};
use super::runner::{Runner, client};
use crate::a0::{Client, Request};
use crate::browser::{Freeze, Retries, Wait};
use crate::error::{Error, Result};
use crate::wasm::live::{Access, HookContext};

/// A step is overdue after one and a half times what it took with the plugin, and this.
const OVERDUE_MARGIN: Duration = Duration::from_millis(750);
const HEARTBEAT: Duration = Duration::from_millis(250);
/// A standstill of this length could make a step run out of time.
const STALL: Duration = Duration::from_secs(4);
const MOST_STALLS: u32 = 3;
/// A page of A0 takes some 200 MB.
const MOST_PAGES: usize = 6;

/// What is known so far of one scenario without the plugin.
#[derive(Clone)]
struct Proof<'a> {
    scenario: &'a Scenario,
    with_plugin: &'a ScenarioResult,
    /// The steps that have failed, by position. A later round leaves them out.
    failed: BTreeSet<usize>,
    /// The first failure that counts.
    red: Option<Fault>,
    /// The steps during which no other scenario may act.
    keep_turn: BTreeSet<usize>,
    /// None until it is decided.
    ending: Option<Ending>,
}

/// Why a round does not count.
enum Restart {
    /// Another scenario acted during this step, which may have changed how either ends.
    Disturbed { step: usize },
    /// A step failed on a page that had lost requests or loaded wrongly.
    Unreliable,
    /// A step failed while A0 or the machine stood still.
    Stalled,
}

/// One pass through the undecided scenarios, with fresh module variables in Node.
struct Round<'a> {
    runner: &'a Runner,
    live: &'a Access,
    turn: Mutex<()>,
    /// How many turns have been taken: by any scenario, and by those that share Node's variables.
    turns: AtomicUsize,
    turns_in_node: AtomicUsize,
    stalls: AtomicUsize,
}

impl Runner {
    pub(crate) async fn red_proof(&self, live: &Access, results: &mut Results) -> Result<()> {
        // A step's own screenshots must not replace those that show the plugin.
        let artifacts = live.artifacts().map(|artifacts| artifacts.folder("red-proof"));
        let live = &live.with_context(HookContext { artifacts, ..live.context().clone() });
        let scenarios = self.features.scenarios.iter().zip(&results.scenarios).enumerate();
        let mut proofs: BTreeMap<_, _> = scenarios
            .filter(|(_, (_, result))| result.ending == Some(Ending::Passed))
            .map(|(index, (scenario, result))| (index, Proof::new(scenario, result)))
            .collect();
        let (mut retries, mut stalls) = (Retries::default(), 0);
        while proofs.values().any(|proof| proof.ending.is_none()) {
            let faults = self.library(live).await?.faults;
            if let Some(fault) = faults.first().filter(|_| results.load_faults.is_empty()) {
                let why = format!("the steps do not load without the plugin: {}", fault.message);
                return Err(Error::no_verdict(why).at(fault.at.place()));
            }
            let round = Round::new(self, live);
            let restart = tokio::select! {
                restart = round.run(&mut proofs) => restart?,
                error = round.watch_for_stalls(client(live)?) => return Err(error),
            };
            check_serving(client(live)?).await?;
            match restart {
                None | Some(Restart::Disturbed { .. }) => {}
                Some(Restart::Unreliable) => retries.count()?,
                Some(Restart::Stalled) if stalls < MOST_STALLS => stalls += 1,
                Some(Restart::Stalled) => {
                    let why = "A0 or the machine keeps stalling, so a0kit cannot tell why a scenario fails";
                    return Err(Error::no_verdict(why).help("run again on a less busy machine"));
                }
            }
        }
        let proved: Vec<_> = proofs.into_iter().map(|(at, it)| (at, it.red, it.ending)).collect();
        for (index, red, ending) in proved {
            results.scenarios[index].red_at = red.map(|fault| fault.step);
            results.scenarios[index].without_plugin = ending;
        }
        Ok(())
    }
}

impl<'a> Proof<'a> {
    fn new(scenario: &'a Scenario, with_plugin: &'a ScenarioResult) -> Self {
        let (failed, keep_turn) = Default::default();
        Self { scenario, with_plugin, failed, keep_turn, red: None, ending: None }
    }

    /// Takes in how a step ended, and says whether that decides the scenario.
    fn note(&mut self, position: usize, ending: Ending, needs_outcome: bool) -> bool {
        let (step, later) = (&self.scenario.steps[position], &self.scenario.steps[position + 1..]);
        match ending {
            Ending::Passed => return false,
            // That is how a bundled step says that it only sets the scene.
            Ending::Skipped(_) if self.with_plugin.bindings[position].is_bundled => {}
            Ending::Failed(fault) if !fault.step.is_empty() => {
                self.red.get_or_insert_with(|| fault.clone());
                if is_outcome(step) {
                    self.ending = Some(Ending::Failed(fault));
                } else if !(needs_outcome && later.iter().any(is_outcome)) {
                    self.conclude(Ending::Passed);
                }
            }
            other => self.conclude(other),
        }
        self.failed.insert(position);
        self.ending.is_some()
    }

    /// No `Then` has failed, so the first failure stands, if there was one.
    fn conclude(&mut self, otherwise: Ending) {
        self.ending = Some(self.red.clone().map_or(otherwise, Ending::Failed));
    }
}

/// A step that begins with `*` may be anything, so it gets the benefit of the doubt.
fn is_outcome(step: &Step) -> bool {
    matches!(step.gherkin.kind, StepKind::Outcome | StepKind::Unknown)
}

impl<'a> Round<'a> {
    fn new(runner: &'a Runner, live: &'a Access) -> Self {
        let (turn, turns, turns_in_node, stalls) = Default::default();
        Self { runner, live, turn, turns, turns_in_node, stalls }
    }

    /// Advances the undecided proofs, unless it has to start over.
    async fn run(&self, proofs: &mut BTreeMap<usize, Proof<'_>>) -> Result<Option<Restart>> {
        let mut open = proofs.clone();
        open.retain(|_, proof| proof.ending.is_none());
        let last_in_node = open.iter().rfind(|(_, it)| it.with_plugin.in_node).map(|(&at, _)| at);
        let mut plays = Vec::new();
        for (&index, proof) in &mut open {
            plays.push(async move { (index, self.play(proof, last_in_node == Some(index)).await) });
        }
        let mut plays = stream::iter(plays).buffer_unordered(MOST_PAGES);
        while let Some((index, played)) = plays.next().await {
            let Some(restart) = played? else { continue };
            if let (Restart::Disturbed { step }, Some(proof)) = (&restart, proofs.get_mut(&index)) {
                tracing::debug!(
                    scenario = proof.scenario.name,
                    step,
                    "the step keeps its turn now"
                );
                proof.keep_turn.insert(*step);
            }
            return Ok(Some(restart));
        }
        drop(plays);
        proofs.append(&mut open);
        Ok(None)
    }

    /// The mutex is fair, so the scenarios start in their order.
    async fn take_turn(&self, proof: &Proof<'_>) -> MutexGuard<'_, ()> {
        let turn = self.turn.lock().await;
        self.turns.fetch_add(1, Relaxed);
        self.turns_in_node.fetch_add(proof.with_plugin.in_node.into(), Relaxed);
        turn
    }

    async fn play(&self, proof: &mut Proof<'_>, is_last_in_node: bool) -> Result<Option<Restart>> {
        let Proof { scenario, with_plugin, .. } = *proof;
        let mut turn = Some(self.take_turn(proof).await);
        let mut execution =
            Execution::open(self.runner, self.live, scenario, with_plugin, false).await?;
        // An `After` hook would tidy up what the next scenario has just made.
        let may_overlap = !execution.in_node.as_ref().is_some_and(|it| it.has_after_hooks);
        let mut ending = execution.hooks(Moment::Before, scenario).await?;
        let steps = scenario.steps.iter().zip(&with_plugin.bindings).zip(&with_plugin.step_times);
        for (position, ((step, binding), &green)) in steps.enumerate() {
            if proof.failed.contains(&position) {
                continue;
            }
            if ending == Ending::Passed {
                ending = execution.before_step(scenario, step, binding).await?;
            }
            let [turns, turns_in_node, stalls] =
                [&self.turns, &self.turns_in_node, &self.stalls].map(|count| count.load(Relaxed));
            if ending == Ending::Passed {
                let overdue = (may_overlap && !proof.keep_turn.contains(&position))
                    .then(|| green.mul_f64(1.5) + OVERDUE_MARGIN);
                let waits = execution.waits(binding);
                let running = execution.step(&step.at, &step.gherkin, binding);
                let wait;
                (ending, wait) =
                    overlapping(running, overdue, || waits.latest(), &mut turn).await?;
                if let Some(wait) = wait.filter(|_| self.turns.load(Relaxed) != turns)
                    && !waits
                        .latest()
                        .await
                        .is_some_and(|it| it.id == wait.id && ending.is_due_to(&it))
                {
                    return Ok(Some(Restart::Disturbed { step: position }));
                }
                // Whatever hooks make of the plugin's absence, it is no step's doing.
                execution.hooks(Moment::AfterStep, scenario).await?;
            }
            if ending != Ending::Passed
                && let Some(restart) = self.doubt(&execution, &ending, stalls)?
            {
                return Ok(Some(restart));
            }
            let step_ending = std::mem::replace(&mut ending, Ending::Passed);
            if proof.note(position, step_ending, self.runner.judges.outcomes) {
                break;
            }
            if turn.is_none() {
                turn = Some(self.take_turn(proof).await);
                // The module variables may be another scenario's by now. That matters no longer once
                // the scenario is red, and only a `Then` that fails too is looked for.
                let is_shared = self.turns_in_node.load(Relaxed) != turns_in_node + 1;
                if with_plugin.in_node && is_shared && proof.red.is_none() {
                    return Ok(Some(Restart::Disturbed { step: position }));
                }
            }
        }
        if proof.ending.is_none() {
            proof.conclude(ending);
        }
        execution.hooks(Moment::After, scenario).await?;
        if is_last_in_node {
            execution.hooks(Moment::AfterAll, scenario).await?;
        }
        Ok(None)
    }

    /// Whether something other than the plugin's absence may have caused a failure.
    fn doubt(
        &self,
        execution: &Execution<'_>,
        ending: &Ending,
        stalls_before: usize,
    ) -> Result<Option<Restart>> {
        if let Some(Freeze(how)) = execution.page.freeze() {
            return Err(Error::no_verdict(how).context("without the plugin"));
        }
        if execution.must_start_over(ending) {
            return Ok(Some(Restart::Unreliable));
        }
        execution.page.check_on_a0()?;
        Ok((self.stalls.load(Relaxed) != stalls_before).then_some(Restart::Stalled))
    }

    /// Counts the times that A0, or the whole machine, stands still. It ends only if A0 does.
    async fn watch_for_stalls(&self, client: &Client) -> Error {
        loop {
            let started = Instant::now();
            sleep(HEARTBEAT).await;
            let mut answer = pin!(client.cookies());
            let answered = loop {
                let answered = timeout(HEARTBEAT, &mut answer).await;
                self.stalls.fetch_add((started.elapsed() > STALL).into(), Relaxed);
                if let Ok(answered) = answered {
                    break answered;
                }
            };
            if let Err(error) = answered {
                return error.context("while the scenarios ran without the plugin");
            }
        }
    }
}

/// Runs a step. Once it is `overdue` and waits for its page, this gives up the turn, and then also
/// returns that wait.
async fn overlapping<F: Future<Output = Option<Wait>>>(
    step: impl Future<Output = Result<Ending>>,
    overdue: Option<Duration>,
    latest_wait: impl Fn() -> F,
    turn: &mut Option<MutexGuard<'_, ()>>,
) -> Result<(Ending, Option<Wait>)> {
    let mut step = pin!(step);
    let waiting = async {
        sleep(overdue?).await;
        loop {
            match latest_wait().await {
                None => sleep(HEARTBEAT).await,
                wait => return wait,
            }
        }
    };
    tokio::select! {
        ending = &mut step => Ok((ending?, None)),
        Some(wait) = waiting => {
            *turn = None;
            Ok((step.await?, Some(wait)))
        }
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
