//! One case of one plugin. Each stage acts on A0, and then asks its rules.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::conclusion::skip_rules;
use super::halt::{Diagnosis, Halt};
use super::pause::Pause;
use super::plan::Plan;
use super::repeats::Seen;
use super::report_dir::ReportDir;
use super::scenarios::{ScenarioRuns, ScenariosOutcome};
use super::{Case, Environment, Pool, Progress, repeats};
use crate::a0::Tracer;
use crate::check::Selected;
use crate::error::{Error, Result};
use crate::report::{Conversation, PluginReport, RuleResult, Status};
use crate::rule::After;
use crate::stage::{ONCE, Scenarios, Stage};
use crate::util::digest::Digest;
use crate::wasm::live::{Access, HookContext};
use crate::wasm::{Guest, Outcome, Stop};

const NO_PAGE: &str = "no page was opened";
const NO_CONTAINER: &str = "it needs A0's container, and `--url` gives none";

pub(super) struct CaseRun<'a> {
    pub(super) plan: &'a Plan,
    /// `recreate` puts another one here.
    pub(super) environment: &'a mut Environment,
    pub(super) case: &'a Case,
    scenarios: &'a mut ScenarioRuns,
    pub(super) pool: &'a mut Pool,
    pub(super) report: &'a mut PluginReport,
    pub(super) progress: &'a Progress,
    /// What has happened in the case so far.
    pub(super) context: HookContext,
    /// The components of the stage that is running.
    pub(super) guests: HashMap<Digest, Guest>,
    /// The chats that go with the next result.
    pub(super) conversations: Vec<Conversation>,
    /// The digest of the release that is installed, if A0 has cloned it.
    pub(super) cloned: Option<Digest>,
    pub(super) seen: Seen,
    /// Of the stage that is running, so far.
    status: Status,
}

pub(super) struct StageOutcome {
    pub status: Status,
    /// Why the case cannot go on, if A0 refused the stage's action.
    pub ends_case: Option<&'static str>,
}

/// A case that broke off.
pub(super) struct Halted {
    /// Up to the one in which it did.
    pub stages: Vec<Stage>,
    pub halt: Halt,
}

/// What came of a stage's action.
pub(super) enum Acted {
    Done,
    /// The stage's rules have judged it already.
    Judged,
    /// A0 declined, in these words. The later stages cannot run, for the reason in `consequence`.
    Refused {
        message: String,
        consequence: &'static str,
    },
    /// It was not needed or not possible, for this reason.
    LeftOut(String),
}

impl<'a> CaseRun<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        environment: &'a mut Environment,
        case: &'a Case,
        scenarios: &'a mut ScenarioRuns,
        pool: &'a mut Pool,
        report: &'a mut PluginReport,
        progress: &'a Progress,
    ) -> Self {
        let browser = scenarios.browser();
        let context = HookContext { browser, ..plan.context(environment, case) };
        let ((guests, conversations, cloned, seen), status) = (Default::default(), Status::Pass);
        Self {
            plan,
            environment,
            case,
            scenarios,
            pool,
            report,
            progress,
            context,
            guests,
            conversations,
            cloned,
            seen,
            status,
        }
    }

    /// Runs the stages in order, and gives the outcome of each that ran.
    #[tracing::instrument(name = "case", level = "debug", skip_all, fields(name = self.case.name))]
    pub(super) async fn run(&mut self, stages: &[Stage]) -> Result<Vec<StageOutcome>, Halted> {
        let _report_dir = self.context.artifacts.as_ref().map(ReportDir::watch);
        let mut outcomes: Vec<StageOutcome> = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            if outcomes.last().is_some_and(|outcome| outcome.ends_case.is_some()) {
                break;
            }
            let outcome = Box::pin(self.run_stage(stage)).await;
            outcomes
                .push(outcome.map_err(|halt| Halted { stages: stages[..=index].into(), halt })?);
        }
        // A run leaves no plugin behind. A case has judged the uninstall, so its failure is no news.
        if stages.iter().any(|stage| ONCE.contains(stage)) && !self.plan.is_single_stage() {
            drop(self.remove().await);
        }
        Ok(outcomes)
    }

    #[tracing::instrument(name = "stage", level = "debug", skip_all, fields(name = %stage.name))]
    async fn run_stage(&mut self, stage: &Stage) -> Result<StageOutcome, Halt> {
        let case = self.case.name.as_str();
        let task = self.progress.task(&format!("{case}: {}", stage.name));
        (self.context.stage, self.status) = (stage.name, Status::Pass);
        self.guests.clear();
        let ran = match self.act_and_judge(stage).await {
            Ok(acted) => self.require_judged(acted).map_err(Halt::Other),
            Err(Halt::Other(error)) => Err(self.diagnosis().of(error).await),
            Err(halt) => Err(halt),
        };
        let status = match &ran {
            Ok(Acted::LeftOut(_)) if self.status == Status::Pass => Status::Skipped,
            Ok(_) => self.status,
            Err(Halt::PluginsFault(_)) => Status::Fail,
            Err(_) => self.status.max(Status::Error),
        };
        self.report.stages.push(task.stage_result(Some(case), stage.name, status));
        match &ran {
            Ok(Acted::LeftOut(why)) => {
                skip_rules(&self.plan.subject, self.report, case, stage, why);
                task.skip(why);
            }
            _ => task.finish(status),
        }
        if ran.is_ok() {
            Pause::new(self.plan, self.environment, self.progress)
                .after_stage(stage, case, self.report)
                .await;
        }
        let ends_case = match ran? {
            Acted::Refused { consequence, .. } => Some(consequence),
            Acted::Done | Acted::Judged | Acted::LeftOut(_) => None,
        };
        Ok(StageOutcome { status, ends_case })
    }

    async fn act_and_judge(&mut self, stage: &Stage) -> Result<Acted, Halt> {
        if !stage.is_required && self.environment.instance.is_none() {
            return Ok(Acted::LeftOut(NO_CONTAINER.into()));
        }
        if ONCE.contains(stage) {
            self.start_afresh();
        }
        let acted = self.act(stage).await?;
        if !matches!(acted, Acted::Judged | Acted::LeftOut(_)) {
            self.judge(stage).await?;
        }
        self.diagnosis().require_no_crash().await?;
        if stage.scenarios == Scenarios::WithPlugin {
            self.record_entry_points().await?;
        }
        Ok(acted)
    }

    /// Forgets what rules could learn of an earlier action.
    pub(super) fn start_afresh(&mut self) {
        let HookContext { refusals, uses, earlier_release, .. } = &mut self.context;
        (*refusals, *uses, *earlier_release) = Default::default();
    }

    /// An A0 that is used again may have a tracer that this run has not asked for.
    fn tracer(&self) -> Option<Tracer<'_>> {
        let is_wanted = self.plan.subject.rules.iter().any(Selected::needs_tracer);
        self.environment.instance.as_ref().filter(|_| is_wanted)?.tracer()
    }

    async fn record_entry_points(&mut self) -> Result<()> {
        let Some(tracer) = self.tracer() else { return Ok(()) };
        let found = tracer.entry_points(&self.context.plugin).await?;
        for entry_point in found.unwrap_or_default() {
            entry_point.add_to(&mut self.report.entry_points);
        }
        Ok(())
    }

    pub(super) fn diagnosis(&self) -> Diagnosis<'_> {
        Diagnosis { plan: self.plan, environment: self.environment }
    }

    /// With its rule off or waived, a refusal still leaves the rest of the case unproved.
    fn require_judged(&self, acted: Acted) -> Result<Acted> {
        match acted {
            Acted::Refused { message: words, .. } if self.status != Status::Fail => {
                let stage = self.context.stage;
                let message = format!("A0 refused to {stage} the plugin, so the run cannot go on");
                let error = Error::no_verdict(message);
                Err(match self.status {
                    Status::Error => error.help("see why the rule for this stage gave no verdict"),
                    _ => error.detail(words).help("fix the error that A0 reported"),
                })
            }
            judged => Ok(judged),
        }
    }

    /// Asks the stage's rules. Before each group of them comes what that group is `after`.
    pub(super) async fn judge(&mut self, stage: &Stage) -> Result<(), Halt> {
        let rules = self.plan.subject.rules_in(stage.name);
        let same_group = |a: After, b: After| a == b || (a.needs_browser() && b.needs_browser());
        for group in rules.chunk_by(|a, b| same_group(a.rule().after(), b.rule().after())) {
            let mut context = self.context.clone();
            match group[0].rule().after() {
                After::Nothing | After::Everything => {}
                After::Hooks => {
                    for hook in self.plan.hooks(stage.name) {
                        self.environment.require_network(self.progress).await?;
                        let live = Access::new(self.context.clone());
                        let (runtime, subject) = (&self.plan.runtime, &self.plan.subject);
                        let runs =
                            hook.run(runtime, subject, &live, &mut self.report.evidence).await?;
                        context.hook_runs.extend(runs);
                        self.conversations.extend(live.end_chats().await);
                        live.end_cut().await;
                        self.record_calls(&live, group)?;
                    }
                }
                After::Use => {
                    self.use_after(stage).await?;
                    context.uses = self.context.uses.clone();
                }
                After::Pages | After::Scenarios => match self.run_scenarios(stage, group).await? {
                    ScenariosOutcome::Ran(record) => context.behaviour = Arc::new(record),
                    ScenariosOutcome::Skipped(why) => {
                        self.stop_all(group, &Stop::Skipped(why.into()))?;
                        continue;
                    }
                },
            }
            let has_no_page = context.behaviour.errors_with_plugin.is_none();
            let live = Access::new(context);
            for &selected in group {
                let outcome = match has_no_page && selected.rule().after() == After::Pages {
                    true => Outcome::stopped(Stop::Skipped(NO_PAGE.into())),
                    false => self.call(selected, &live).await?,
                };
                self.record(selected, outcome)?;
            }
        }
        // A rule of a later stage may want the scenarios, which can run with the plugin only now.
        if stage.scenarios == Scenarios::WithPlugin
            && !rules.iter().any(|selected| selected.rule().after().needs_browser())
            && self.plan.rules().any(|selected| selected.rule().after() == After::Scenarios)
        {
            self.run_scenarios(stage, &[]).await?;
        }
        Ok(())
    }

    async fn run_scenarios(
        &mut self,
        stage: &Stage,
        rules: &[&Selected],
    ) -> Result<ScenariosOutcome> {
        let live = Access::new(self.context.clone());
        let left_residue = stage.scenarios == Scenarios::RedProof && self.status == Status::Fail;
        if self.scenarios.has_scenarios && stage.scenarios != Scenarios::NotRun && !left_residue {
            self.environment.require_network(self.progress).await?;
        }
        let pause = Pause::new(self.plan, self.environment, self.progress);
        let outcome =
            self.scenarios.run(stage.scenarios, left_residue, &live, self.report, pause).await;
        if let Err(error) = &outcome {
            live.abort(error.clone());
        }
        // Those of the red-proof, whose scenarios run side by side.
        live.end_chats().await;
        self.record_calls(&live, rules)?;
        outcome
    }

    /// Runs a rule, ends what it has begun, and makes sure that A0 is not to blame for its outcome.
    pub(super) async fn call(
        &mut self,
        selected: &Selected,
        live: &Access,
    ) -> Result<Outcome, Halt> {
        let outcome = self.ask(selected, live).await;
        self.conversations.extend(live.end_chats().await);
        live.end_cut().await;
        let is_in_stage = selected.rule().runs_in(self.context.stage);
        self.record_calls(live, is_in_stage.then_some(selected).as_slice())?;
        if !outcome.findings.is_empty() {
            self.environment.check_alive().await?;
        }
        if matches!(outcome.stop, Some(Stop::Broke(_))) {
            self.diagnosis().require_unblocked().await?;
        }
        Ok(outcome)
    }

    async fn ask(&mut self, selected: &Selected, live: &Access) -> Outcome {
        let (id, program) = (&selected.rule().id, selected.member.program());
        let guest = match self.guests.entry(program.digest) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(slot) => {
                match self.plan.runtime.guest(&program, self.plan.subject.view.clone()).await {
                    Ok(guest) => slot.insert(guest),
                    Err(error) => return Outcome::stopped(Stop::Broke(error.to_string())),
                }
            }
        };
        let live = live.for_caller(id, program.digest, selected.member.grants());
        guest.connect(if selected.rule().is_on_tour_page() { live.on_tour_page() } else { live });
        guest.check(id, &selected.options).await
    }

    /// Moves the calls into the report. If the host broke in one of them, `rules` get no verdict,
    /// whatever they said.
    fn record_calls(&mut self, live: &Access, rules: &[&Selected]) -> Result<()> {
        self.report.calls.extend(live.take_calls());
        let Some(error) = live.host_error() else { return Ok(()) };
        self.stop_all(rules, &Stop::Broke(error.to_string()))?;
        Err(error)
    }

    fn stop_all(&mut self, rules: &[&Selected], stop: &Stop) -> Result<()> {
        let stopped = || Outcome::stopped(stop.clone());
        rules.iter().try_for_each(|selected| self.record(selected, stopped()))
    }

    fn record(&mut self, selected: &Selected, outcome: Outcome) -> Result<()> {
        let (stage, case) = (self.context.stage, Some(self.case.name.as_str()));
        let outcome = self.seen.news(outcome, selected.rule(), case);
        let result = self.plan.subject.judge(selected, outcome, stage, case)?;
        self.status = self.status.with_rule(result.status);
        self.seen.note(selected.rule(), &result);
        let conversations = std::mem::take(&mut self.conversations);
        repeats::add(RuleResult { conversations, ..result }, &mut self.report.results);
        Ok(())
    }
}
