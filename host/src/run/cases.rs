//! All cases of one plugin, one after the other in the same A0.

use super::case::{CaseRun, StageOutcome};
use super::conclusion::skip_rest;
use super::plan::Plan;
use super::scenarios::ScenarioRuns;
use super::{Environment, Progress};
use crate::error::Result;
use crate::report::{PluginReport, Status};
use crate::wasm::live::Access;

pub struct Cases<'a> {
    pub plan: &'a Plan,
    pub environment: &'a Environment,
    pub keep_going: bool,
    pub progress: &'a Progress,
}

impl Cases<'_> {
    /// Gives the gravest status of all their stages. A0's log is saved however they end.
    pub async fn run(
        &self,
        scenarios: &mut ScenarioRuns,
        report: &mut PluginReport,
    ) -> Result<Status> {
        let status = self.run_each(scenarios, report).await;
        let saved = self.save_log(report).await;
        status.and_then(|status| saved.map(|()| status))
    }

    async fn run_each(
        &self,
        scenarios: &mut ScenarioRuns,
        report: &mut PluginReport,
    ) -> Result<Status> {
        let Self { plan, environment, progress, .. } = *self;
        if let Some(first) = plan.cases.first() {
            let live = Access::new(plan.context(environment, first));
            environment.explain(scenarios.visit_without_plugin(&live).await).await?;
        }
        let (mut cases, mut gravest) = (plan.cases.iter().peekable(), Status::Pass);
        while let Some(case) = cases.next() {
            if case.requires_reboot && environment.instance.is_none() {
                let reason = "a0kit does not restart the A0 at `--url`";
                skip_rest(&plan.subject, report, Some(&case.name), reason);
                continue;
            }
            let stages = CaseRun::new(plan, environment, case, scenarios, report, progress);
            let stages = stages.run().await?;
            gravest = stages.iter().map(|stage| stage.status).fold(gravest, Status::max);
            if let Some(reason) = stages.last().and_then(|stage| stage.ends_case) {
                skip_rest(&plan.subject, report, Some(&case.name), reason);
            }
            if cases.peek().is_some() && !environment.explain(self.reset(&stages).await).await? {
                break;
            }
        }
        Ok(gravest)
    }

    /// Clears away what a case was found to leave, so that the next answers only for itself. False
    /// if the run ends here.
    async fn reset(&self, stages: &[StageOutcome]) -> Result<bool> {
        let has_failed = stages.iter().any(|stage| stage.status == Status::Fail);
        let has_left_some = stages.last().is_some_and(|stage| stage.status == Status::Warn);
        if has_failed && !self.keep_going {
            return Ok(false);
        }
        if !has_failed && !has_left_some {
            return Ok(true);
        }
        let is_stuck = self.environment.is_installed(&self.plan.package.name).await?;
        let Some(instance) = &self.environment.instance else { return Ok(!is_stuck) };
        let task = self.progress.task("restore A0");
        self.environment.restore().await?;
        if is_stuck {
            // Its files were deleted without A0's knowledge, so A0 still holds its code.
            instance.restart(&|event| task.show(event)).await?;
        }
        Ok(true)
    }

    async fn save_log(&self, report: &mut PluginReport) -> Result<()> {
        if let Some(instance) = &self.environment.instance
            && let Ok(log) = instance.container().log().await
        {
            let log = self.plan.subject.view.secrets.mask(log);
            report.evidence.push(self.plan.artifacts.save("a0.log", log)?);
        }
        Ok(())
    }
}
