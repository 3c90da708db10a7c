//! One case of one plugin. Each stage acts on A0, and then asks its rules.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::halt::{Diagnosis, Halt};
use super::plan::Plan;
use super::report_dir::ReportDir;
use super::scenarios::{ScenarioRuns, ScenariosOutcome};
use super::{Case, Environment, Progress};
use crate::a0::Tracer;
use crate::a0::layout::HOOKS_FILE;
use crate::check::Selected;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::report::{Conversation, PluginReport, RuleResult, Status};
use crate::rule::After;
use crate::stage::{Action, Scenarios, Stage};
use crate::util::digest::Digest;
use crate::wasm::live::{Access, HookContext};
use crate::wasm::{Guest, Outcome, Stop};

const NO_PAGE: &str = "no page was opened";

pub(super) struct CaseRun<'a> {
    plan: &'a Plan,
    environment: &'a Environment,
    case: &'a Case,
    scenarios: &'a mut ScenarioRuns,
    report: &'a mut PluginReport,
    progress: &'a Progress,
    /// What has happened in the case so far.
    context: HookContext,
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
    /// The position of its last stage in the plan.
    pub stage: usize,
    pub halt: Halt,
}

/// A0 declined what a stage asked of it.
struct Refused {
    /// In A0's words.
    message: String,
    /// Why the later stages cannot run.
    consequence: &'static str,
}

impl<'a> CaseRun<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        environment: &'a Environment,
        case: &'a Case,
        scenarios: &'a mut ScenarioRuns,
        report: &'a mut PluginReport,
        progress: &'a Progress,
    ) -> Self {
        let browser = scenarios.browser();
        let context = HookContext { browser, ..plan.context(environment, case) };
        Self { plan, environment, case, scenarios, report, progress, context, status: Status::Pass }
    }

    /// Runs the plan's stages in order, and gives the outcome of each that ran.
    #[tracing::instrument(name = "case", level = "debug", skip_all, fields(name = self.case.name))]
    pub(super) async fn run(mut self) -> Result<Vec<StageOutcome>, Halted> {
        let _report_dir = self.context.artifacts.as_ref().map(ReportDir::watch);
        let mut outcomes: Vec<StageOutcome> = Vec::new();
        for stage in self.plan.stages {
            if outcomes.last().is_some_and(|outcome| outcome.ends_case.is_some()) {
                break;
            }
            let outcome = self.run_stage(stage).await;
            outcomes.push(outcome.map_err(|halt| Halted { stage: outcomes.len(), halt })?);
        }
        Ok(outcomes)
    }

    #[tracing::instrument(name = "stage", level = "debug", skip_all, fields(name = %stage.name))]
    async fn run_stage(&mut self, stage: &Stage) -> Result<StageOutcome, Halt> {
        let case = self.case.name.as_str();
        let task = self.progress.task(&format!("{case}: {}", stage.name));
        (self.context.stage, self.status) = (stage.name, Status::Pass);
        let ran = match self.act_and_judge(stage).await {
            Ok(refused) => self.require_judged(refused).map_err(Halt::Other),
            Err(Halt::Other(error)) => Err(self.diagnosis().of(error).await),
            Err(halt) => Err(halt),
        };
        let status = match &ran {
            Ok(_) => self.status,
            Err(Halt::PluginsFault(_)) => Status::Fail,
            Err(_) => self.status.max(Status::Error),
        };
        self.report.stages.push(task.stage_result(Some(case), stage.name, status));
        task.finish(status);
        Ok(StageOutcome { status, ends_case: ran?.map(|refused| refused.consequence) })
    }

    async fn act_and_judge(&mut self, stage: &Stage) -> Result<Option<Refused>, Halt> {
        let refused = match stage.action {
            Action::None => None,
            Action::Install => self.install(&self.plan.package).await?,
            Action::Uninstall => self.uninstall().await?,
        };
        self.judge(stage).await?;
        self.diagnosis().require_no_crash().await?;
        if stage.scenarios == Scenarios::WithPlugin {
            self.record_entry_points().await?;
        }
        Ok(refused)
    }

    /// An A0 that is used again may have a tracer that this run has not asked for.
    fn tracer(&self) -> Option<Tracer<'a>> {
        let is_wanted = self.plan.subject.rules.iter().any(Selected::needs_tracer);
        self.environment.instance.as_ref().filter(|_| is_wanted)?.tracer()
    }

    async fn record_entry_points(&mut self) -> Result<()> {
        let Some(tracer) = self.tracer() else { return Ok(()) };
        for entry_point in tracer.entry_points(&self.context.plugin).await?.unwrap_or_default() {
            entry_point.add_to(&mut self.report.entry_points);
        }
        Ok(())
    }

    fn diagnosis(&self) -> Diagnosis<'a> {
        Diagnosis { plan: self.plan, environment: self.environment }
    }

    async fn install(&mut self, package: &Package) -> Result<Option<Refused>> {
        self.environment.require_network(self.progress).await?;
        if let Some(tracer) = self.environment.instance.as_ref().and_then(|it| it.tracer()) {
            tracer.reset().await?;
        }
        let client = self.environment.client.with_time_limit(self.plan.hook_time());
        let HookContext { plugin, packaged, config, refusals, .. } = &mut self.context;
        *packaged = package.files.clone();
        let failed_before = self.environment.failed_connections().await?;
        let answer = client.install(&package.name, &package.zip).await?;
        if self.environment.failed_connections().await? > failed_before {
            refusals.insert("download", "the container is offline".into());
        }
        match answer {
            Ok(installed) => *plugin = installed.name,
            Err(refusal) => {
                let refusal = self.environment.with_hook_exit(refusal, plugin).await;
                refusals.insert("install", refusal.message.clone());
                let consequence = "the plugin was not installed";
                return Ok(Some(Refused { message: refusal.message, consequence }));
            }
        }
        if !config.is_empty()
            && let Err(refusal) = client.configure(plugin, config).await?
        {
            refusals.insert("configure", refusal.message);
        }
        if let Some(instance) = &self.environment.instance
            && self.case.requires_reboot
        {
            let task = self.progress.long_task("restart A0");
            instance.restart(&|event| task.show(event)).await?;
        }
        Ok(None)
    }

    async fn uninstall(&mut self) -> Result<Option<Refused>> {
        let client = self.environment.client.with_time_limit(self.plan.hook_time());
        // A restart would end the very work that the uninstall has to be seen to stop.
        let has_hooks = self.context.packaged.iter().any(|path| path == HOOKS_FILE);
        let is_cut = self.environment.stays_cut(has_hooks).await?;
        let mut answer = client.uninstall(&self.context.plugin).await?;
        if is_cut && answer.is_err() {
            self.environment.require_network(self.progress).await?;
            answer = client.uninstall(&self.context.plugin).await?;
        }
        self.environment.stays_cut(false).await?;
        let Err(refusal) = answer else { return Ok(None) };
        let refusal = self.environment.with_hook_exit(refusal, &self.context.plugin).await;
        self.context.refusals.insert("uninstall", refusal.message.clone());
        Ok(Some(Refused { message: refusal.message, consequence: "the plugin was not removed" }))
    }

    /// With its rule off or waived, a refusal still leaves the rest of the case unproved.
    fn require_judged(&self, refused: Option<Refused>) -> Result<Option<Refused>> {
        match refused {
            Some(refused) if self.status != Status::Fail => {
                let stage = self.context.stage;
                let message = format!("A0 refused to {stage} the plugin, so the run cannot go on");
                let error = Error::no_verdict(message);
                Err(match self.status {
                    Status::Error => error.help("see why the rule for this stage gave no verdict"),
                    _ => error.detail(refused.message).help("fix the error that A0 reported"),
                })
            }
            judged => Ok(judged),
        }
    }

    /// Asks the stage's rules. Before each group of them comes what that group is `after`.
    async fn judge(&mut self, stage: &Stage) -> Result<(), Halt> {
        let (rules, mut guests) = (self.plan.subject.rules_in(stage.name), HashMap::new());
        let same_group = |a: After, b: After| a == b || (a.needs_browser() && b.needs_browser());
        for group in rules.chunk_by(|a, b| same_group(a.rule().after(), b.rule().after())) {
            let (mut context, mut conversations) = (self.context.clone(), Vec::new());
            match group[0].rule().after() {
                After::Nothing | After::Everything => {}
                After::Hooks => {
                    for hook in self.plan.hooks(stage.name) {
                        self.environment.require_network(self.progress).await?;
                        let live = Access::new(self.context.clone());
                        let runs = hook.run(&self.plan.runtime, &self.plan.subject, &live).await?;
                        context.hook_runs.extend(runs);
                        conversations.extend(live.end_chats().await);
                        live.end_cut().await;
                        self.record_calls(&live, group)?;
                    }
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
                if has_no_page && selected.rule().after() == After::Pages {
                    self.record(
                        selected,
                        Outcome::stopped(Stop::Skipped(NO_PAGE.into())),
                        Vec::new(),
                    )?;
                    continue;
                }
                let outcome = self.ask(selected, &mut guests, &live).await;
                conversations.extend(live.end_chats().await);
                live.end_cut().await;
                self.record_calls(&live, &[selected])?;
                if !outcome.findings.is_empty() {
                    self.environment.check_alive().await?;
                }
                if matches!(outcome.stop, Some(Stop::Broke(_))) {
                    self.diagnosis().require_unblocked().await?;
                }
                self.record(selected, outcome, std::mem::take(&mut conversations))?;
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
        let outcome = self.scenarios.run(stage.scenarios, left_residue, &live, self.report).await;
        if let Err(error) = &outcome {
            live.abort(error.clone());
        }
        // Those of the red-proof, whose scenarios run side by side.
        live.end_chats().await;
        self.record_calls(&live, rules)?;
        outcome
    }

    async fn ask(
        &self,
        selected: &Selected,
        guests: &mut HashMap<Digest, Guest>,
        live: &Access,
    ) -> Outcome {
        let (id, program) = (&selected.rule().id, selected.member.program());
        let guest = match guests.entry(program.digest) {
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
        rules.iter().try_for_each(|selected| self.record(selected, stopped(), Vec::new()))
    }

    fn record(
        &mut self,
        selected: &Selected,
        outcome: Outcome,
        conversations: Vec<Conversation>,
    ) -> Result<()> {
        let (stage, case) = (self.context.stage, Some(self.case.name.as_str()));
        let result = self.plan.subject.judge(selected, outcome, stage, case)?;
        self.status = self.status.with_rule(result.status);
        self.report.results.push(RuleResult { conversations, ..result });
        Ok(())
    }
}
