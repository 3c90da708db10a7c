//! Finds out whether it is the plugin that stops A0, by trying again in a fresh one.

use std::time::Duration;

use super::case::{CaseRun, Halted};
use super::halt::Halt;
use super::plan::Plan;
use super::scenarios::ScenarioRuns;
use super::{Case, Environment, Pool, Progress, Requirements};
use crate::error::Result;

/// The longest that the fresh A0 is watched before the plugin comes.
const MAX_WAIT: Duration = Duration::from_secs(60);

pub struct Reproduction<'a> {
    pub plan: &'a Plan,
    pub case: &'a Case,
    /// The position in the plan of the stage in which A0 stopped.
    pub stage: usize,
    /// How long the cases had run by then.
    pub after: Duration,
    pub scenarios: &'a mut ScenarioRuns,
    pub progress: &'a Progress,
}

impl Reproduction<'_> {
    /// Whether A0 is well without the plugin, and with it stops in the same stage again.
    pub async fn run(
        self,
        pool: &mut Pool,
        stopped: &Environment,
        needs: &Requirements<'_>,
    ) -> Result<bool> {
        let Self { plan, case, stage, after, scenarios, progress } = self;
        let Some(stopped) = &stopped.instance else { return Ok(false) };
        progress.note("A0 has stopped; trying a fresh one, to see whether the plugin is the cause");
        let environment = pool.replace(stopped.image(), needs, progress).await?;
        let outcome = async {
            if !is_well(&environment, after.min(MAX_WAIT)).await? {
                return Ok(false);
            }
            // The report and the evidence stay those of the first attempt.
            let (mut report, plan) = (plan.subject.report(), plan.second_attempt(stage));
            let run = CaseRun::new(&plan, &environment, case, scenarios, &mut report, progress);
            Ok(run.run().await.is_err_and(|Halted { stage: last, halt }| {
                last == stage && !matches!(halt, Halt::Other(_))
            }))
        };
        let outcome = outcome.await;
        pool.tear_down().await.and(outcome)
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
