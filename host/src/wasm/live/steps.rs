//! The `steps` export. An error of either call says how the guest crashed.

use std::time::Duration;

use super::browser::bindings::exports::a0kit::hook::steps::GuestIndices;
pub use super::browser::bindings::exports::a0kit::hook::steps::{
    Definition, Failure, Step, StepKind,
};
use crate::wasm::Guest;
use crate::wasm::state::clipped;

impl Guest {
    pub async fn step_definitions(&mut self) -> Result<Vec<Definition>, String> {
        let indices = GuestIndices::new(&self.linked);
        let defined = self.call(self.time_limit(), "{}", |store, instance| {
            Box::pin(
                async move { indices?.load(&mut *store, instance)?.call_definitions(store).await },
            )
        });
        Ok(defined.await.map_err(|crash| crash.cause)?.0)
    }

    /// A finding that the step makes fails it too.
    pub async fn run_step(
        &mut self,
        index: u32,
        step: Step,
        limit: Duration,
    ) -> Result<Result<(), Failure>, String> {
        let indices = GuestIndices::new(&self.linked);
        let ran = self.call(limit, "{}", |store, instance| {
            Box::pin(async move {
                indices?.load(&mut *store, instance)?.call_run(store, index, &step).await
            })
        });
        let (result, outcome) = ran.await.map_err(|crash| crash.cause)?;
        Ok(match (result, outcome.findings.into_iter().next()) {
            (Err(Failure::Other(why)), _) => Err(Failure::Other(clipped(why))),
            (Err(Failure::Failed(why)), _) => Err(Failure::Failed(clipped(why))),
            (_, Some(finding)) => Err(Failure::Failed(finding.message)),
            (Err(Failure::Skipped(why)), None) => Err(Failure::Skipped(clipped(why))),
            (Ok(()), None) => Ok(()),
        })
    }
}
