//! Finds out whether it is the plugin that stops A0, by trying again in a fresh one.

use std::time::Duration;

use super::case::{CaseRun, Halted};
use super::halt::Halt;
use super::plan::Plan;
use super::scenarios::ScenarioRuns;
use super::{Case, Environment, Pool, Progress, Requirements};
use crate::error::Result;
use crate::stage::{Action, Stage};

/// The longest that the fresh A0 is watched before the plugin comes.
const MAX_WAIT: Duration = Duration::from_secs(60);

pub(super) struct Reproduction<'a> {
    pub plan: &'a Plan,
    pub case: &'a Case,
    /// Up to the one in which A0 stopped.
    pub stages: &'a [Stage],
    /// How long the cases had run by then.
    pub after: Duration,
    pub scenarios: &'a mut ScenarioRuns,
    pub progress: &'a Progress,
}

impl Reproduction<'_> {
    /// Whether A0 is well without the plugin, and with it stops in the same stage again.
    pub(super) async fn run(
        mut self,
        pool: &mut Pool,
        stopped: &Environment,
        needs: &Requirements<'_>,
    ) -> Result<bool> {
        let Some(stopped) = &stopped.instance else { return Ok(false) };
        self.progress.note("A0 has stopped; trying a fresh one, to see if the plugin is the cause");
        let mut environment = pool.replace(stopped.image(), needs, self.progress).await?;
        let is_cause = self.is_cause(&mut environment, pool).await;
        pool.tear_down().await.and(is_cause)
    }

    async fn is_cause(&mut self, fresh: &mut Environment, pool: &mut Pool) -> Result<bool> {
        let stages @ [.., last] = self.stages else { return Ok(false) };
        if !is_well(fresh, self.after.min(MAX_WAIT)).await? {
            return Ok(false);
        }
        // A hook, a step or a rule that stops A0 does so without the plugin too.
        if last.action == Action::None && self.halt(&[*last], fresh, pool).await.is_some() {
            return Ok(false);
        }
        let halted = self.halt(stages, fresh, pool).await;
        Ok(halted.is_some_and(|it| it.stages == stages && !matches!(it.halt, Halt::Other(_))))
    }

    /// Runs these stages of the case. The report and the evidence stay those of the first attempt.
    async fn halt(
        &mut self,
        stages: &[Stage],
        environment: &mut Environment,
        pool: &mut Pool,
    ) -> Option<Halted> {
        let (mut report, plan) = (self.plan.subject.report(), self.plan.second_attempt());
        let mut run = CaseRun::new(
            &plan,
            environment,
            self.case,
            self.scenarios,
            pool,
            &mut report,
            self.progress,
        );
        run.run(stages).await.err()
    }
}

/// Whether A0 lives for so long without the plugin, and through what every run asks of it.
async fn is_well(environment: &Environment, time: Duration) -> Result<bool> {
    let client = &environment.client;
    client.try_empty_plugin().await?;
    let Ok(chat) = client.create_chat().await? else { return Ok(false) };
    let removed = client.remove_chat(&chat).await?;
    tokio::time::sleep(time).await;
    let Some(instance) = &environment.instance else { return Ok(false) };
    Ok(removed.is_ok() && !instance.monitor().was_replaced().await?)
}
