//! All cases of one plugin, one after the other, each in an A0 at its baseline. The stages that run
//! once follow them.

use std::sync::Arc;
use std::time::Instant;

use super::case::{CaseRun, Halted, StageOutcome};
use super::conclusion::skip_rest;
use super::halt::Halt;
use super::plan::Plan;
use super::repeats::Seen;
use super::reproduction::Reproduction;
use super::scenarios::ScenarioRuns;
use super::{Case, Environment, Pool, Progress, Requirements};
use crate::error::{Error, Result};
use crate::report::{PluginReport, Status};
use crate::stage::{EACH_CASE, ONCE, Stage};
use crate::util::secrets;
use crate::wasm::live::Access;

pub(super) struct Cases<'a> {
    pub plan: &'a Plan,
    pub scenarios: ScenarioRuns,
    pub environment: Environment,
    /// Gives another A0 when a case has spoilt this one.
    pub pool: &'a mut Pool,
    pub needs: Requirements<'a>,
    pub seen: Seen,
    pub keep_going: bool,
    pub progress: &'a Progress,
}

/// What came of the cases that ran.
enum Ending<'a> {
    /// With the gravest status of all their stages.
    Judged(Status),
    Halted(&'a Case, Halted),
}

impl<'a> Cases<'a> {
    /// Gives the gravest status of all their stages. A0's log is saved however they end.
    pub(super) async fn run(mut self, report: &mut PluginReport) -> Result<Status> {
        let (started, mut log) = (Instant::now(), String::new());
        let ending = self.run_each(report, &mut log).await;
        log += &std::mem::take(&mut self.pool.earlier_log);
        log += &self.log().await;
        let saved = self.save_log(log, report);
        let (case, Halted { stages, halt }) = match ending? {
            Ending::Judged(status) => return saved.map(|()| status),
            Ending::Halted(case, halted) => (case, halted),
        };
        let Self { plan, mut scenarios, environment, pool, needs, progress, .. } = self;
        let error = match halt {
            Halt::PluginsFault(error) => error,
            // If an earlier plugin was in this A0, the caller starts over in a fresh one.
            Halt::Outage(error) if !pool.is_shared() => {
                let (scenarios, after) = (&mut scenarios, started.elapsed());
                let again =
                    Reproduction { plan, case, stages: &stages, after, scenarios, progress };
                match again.run(pool, &environment, &needs.for_case(case)).await {
                    Ok(true) => blame(error, report),
                    Ok(false) | Err(_) => return Err(error),
                }
            }
            halt => return Err(halt.into_error()),
        };
        report.error = Some(error);
        pool.tear_down().await.map(|()| Status::Fail)
    }

    async fn run_each(
        &mut self,
        report: &mut PluginReport,
        log: &mut String,
    ) -> Result<Ending<'a>> {
        let plan = self.plan;
        if let Some(first) = plan.cases.first() {
            let live = Access::new(plan.context(&self.environment, first));
            let visited =
                self.scenarios.visit_without_plugin(&live, self.needs.preload.take()).await;
            self.environment.explain(visited).await?;
        }
        let (mut last_stages, mut gravest) = (Vec::new(), Status::Pass);
        for case in &plan.cases {
            if case.requires_reboot && self.environment.instance.is_none() {
                let reason = "a0kit does not restart the A0 at `--url`";
                skip_rest(&plan.subject, report, &case.name, EACH_CASE, reason);
                continue;
            }
            if !last_stages.is_empty() && !self.reset(&last_stages, case, log).await? {
                return Ok(Ending::Judged(gravest));
            }
            last_stages = match self.run_case(case, EACH_CASE, report).await {
                Ok(stages) => stages,
                Err(halted) => return Ok(Ending::Halted(case, halted)),
            };
            gravest = last_stages.iter().map(|stage| stage.status).fold(gravest, Status::max);
        }
        let Some(case) = Case::for_later_stages(&plan.cases) else {
            return Ok(Ending::Judged(gravest));
        };
        let cut_short = last_stages.last().and_then(|stage| stage.ends_case);
        let unjudged = (gravest == Status::Error).then_some("an earlier stage gave no verdict");
        if let Some(reason) = cut_short.or(unjudged) {
            skip_rest(&plan.subject, report, &case.name, ONCE, reason);
            return Ok(Ending::Judged(gravest));
        }
        // After a sound uninstall they go on in the same process, as a user who installs again would.
        let is_ready = !has_failed(&last_stages) && self.fits(case);
        if plan.subject.stages_of(ONCE).is_empty()
            || !(is_ready || self.reset(&last_stages, case, log).await?)
        {
            return Ok(Ending::Judged(gravest));
        }
        Ok(match self.run_case(case, ONCE, report).await {
            Ok(stages) => {
                Ending::Judged(stages.iter().map(|it| it.status).fold(gravest, Status::max))
            }
            Err(halted) => Ending::Halted(case, halted),
        })
    }

    async fn run_case(
        &mut self,
        case: &Case,
        table: &[Stage],
        report: &mut PluginReport,
    ) -> Result<Vec<StageOutcome>, Halted> {
        let Self { plan, environment, scenarios, pool, seen, progress, .. } = self;
        let mut run = CaseRun::new(plan, environment, case, scenarios, pool, report, progress);
        run.seen = std::mem::take(seen);
        let outcomes = run.run(&plan.subject.stages_of(table)).await?;
        *seen = run.seen;
        if let Some(reason) = outcomes.last().and_then(|stage| stage.ends_case) {
            skip_rest(&plan.subject, report, &case.name, table, reason);
        }
        Ok(outcomes)
    }

    /// Whether A0 has the variables of the case.
    fn fits(&self, case: &Case) -> bool {
        let (environment, needs) = (&self.environment, self.needs.for_case(case));
        environment.instance.as_ref().is_none_or(|it| environment.fits(it.image(), &needs))
    }

    /// Clears away what a case left, so that the `next` answers only for itself. False if the run
    /// ends here. `log` gets that of an A0 which has to go.
    async fn reset(
        &mut self,
        stages: &[StageOutcome],
        next: &Case,
        log: &mut String,
    ) -> Result<bool> {
        let has_left_some = stages.last().is_some_and(|stage| stage.status == Status::Warn);
        if has_failed(stages) && !self.keep_going {
            return Ok(false);
        }
        let Some(instance) = self.environment.instance.clone() else {
            return Ok(!self.environment.is_installed(&self.plan.package.name).await?);
        };
        let may_be_clean = !has_failed(stages) && !has_left_some && self.fits(next);
        if may_be_clean && matches!(self.environment.leftover().await, Ok(None)) {
            return Ok(true);
        }
        let needs = self.needs.for_case(next);
        let so_far = self.log().await;
        self.environment = self.pool.acquire(instance.image(), &needs, self.progress).await?;
        if self.environment.instance.as_ref().is_some_and(|it| !Arc::ptr_eq(it, &instance)) {
            *log += &so_far;
        }
        Ok(true)
    }

    async fn log(&self) -> String {
        match &self.environment.instance {
            Some(instance) => instance.container().log().await.unwrap_or_default(),
            None => String::new(),
        }
    }

    fn save_log(&self, log: String, report: &mut PluginReport) -> Result<()> {
        if !log.is_empty() {
            let log = secrets::mask(log);
            report.evidence.push(self.plan.artifacts.save("a0.log", log)?);
        }
        Ok(())
    }
}

fn has_failed(stages: &[StageOutcome]) -> bool {
    stages.iter().any(|stage| stage.status == Status::Fail)
}

/// Fails the stage that ran last, in which the outage came.
fn blame(outage: Error, report: &mut PluginReport) -> Error {
    let stage = report.stages.last_mut().map_or("", |last| {
        last.status = Status::Fail;
        &last.stage
    });
    outage.context(format!("the plugin stops A0 during `{stage}`, in two boots out of two")).help(
        "read the end of `a0.log`, and look for code that exits, kills a process or never yields",
    )
}
