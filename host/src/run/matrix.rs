//! All cases of one plugin, in one boot.

use super::conclusion::skip_rest;
use super::{Behaviour, Case, Plan, Progress, Site, Stage, Trial};
use crate::error::Result;
use crate::report::{PluginReport, Status};
use crate::wasm::live::Live;

pub struct Matrix<'a> {
    pub plan: &'a Plan,
    pub site: &'a Site,
    pub keep_going: bool,
    pub progress: &'a Progress,
}

impl Matrix<'_> {
    /// Plays the cases, and saves A0's log however they end.
    pub async fn play(&self, behaviour: &mut Behaviour, report: &mut PluginReport) -> Result<()> {
        let played = self.play_cases(behaviour, report).await;
        if let Some(instance) = &self.site.instance
            && let Ok(log) = instance.log().await
        {
            let saved =
                self.plan.artifacts.save("a0.log", self.plan.subject.view.secrets.mask(log));
            return played.and(saved.map(|name| report.evidence.push(name)));
        }
        played
    }

    async fn play_cases(&self, behaviour: &mut Behaviour, report: &mut PluginReport) -> Result<()> {
        let Self { plan, site, progress, .. } = *self;
        if let Some(first) = plan.cases.first() {
            site.explain(behaviour.baseline(&Live::new(plan.scene(site, first))).await).await?;
        }
        let mut cases = plan.cases.iter().peekable();
        while let Some(case) = cases.next() {
            let left_out = match case.requires_reboot && site.instance.is_none() {
                true => Some("a0kit does not restart the A0 at `--url`"),
                false => {
                    Trial::new(plan, site, case, behaviour, report, progress).play_all().await?
                }
            };
            if let Some(reason) = left_out {
                skip_rest(&plan.subject, report, Some(&case.name), reason);
            }
            if cases.peek().is_some() && !site.explain(self.make_way(case, report).await).await? {
                break;
            }
        }
        Ok(())
    }

    /// Clears away what a case was found to leave, so that the next answers only for itself. False
    /// if the run ends here.
    async fn make_way(&self, case: &Case, report: &PluginReport) -> Result<bool> {
        let own = || report.stages.iter().filter(|stage| stage.case.as_ref() == Some(&case.name));
        let has_failed = own().any(|stage| stage.status == Status::Fail);
        let last = Stage::VerifyUninstalled.name();
        let has_left_some = own().any(|it| it.stage == last && it.status == Status::Warn);
        if has_failed && !self.keep_going {
            return Ok(false);
        }
        if !has_failed && !has_left_some {
            return Ok(true);
        }
        let is_stuck = self.site.is_installed(&self.plan.package.name).await?;
        let Some(instance) = &self.site.instance else { return Ok(!is_stuck) };
        let step = self.progress.step("restore A0");
        self.site.restore().await?;
        if is_stuck {
            // Its files went behind A0's back, and A0 still holds its code.
            instance.restart(&|news| step.tell(news)).await?;
        }
        Ok(true)
    }
}
