//! The `steps` export.

use std::time::Duration;

pub(crate) use super::bindings::scenarios::exports::a0kit::hook::steps::{
    Definition, Step, StepKind,
};
use super::bindings::scenarios::exports::a0kit::hook::steps::{Failure, GuestIndices};
use crate::wasm::Guest;
use crate::wasm::state::clipped;

/// How a step ended.
pub(crate) enum StepOutcome {
    Passed,
    /// The plugin did not behave.
    Failed(String),
    Skipped(String),
    /// The step could not do its work, which is never held against the plugin.
    GaveUp(String),
    /// Its component trapped or passed a limit.
    Crashed(String),
}

impl Guest {
    /// An error says how the guest crashed.
    pub(crate) async fn step_definitions(&mut self) -> Result<Vec<Definition>, String> {
        let indices = GuestIndices::new(&self.linked);
        let defined = self.call(self.time_limit(), "{}", |store, instance| {
            Box::pin(
                async move { indices?.load(&mut *store, instance)?.call_definitions(store).await },
            )
        });
        Ok(defined.await.map_err(|crash| crash.cause)?.0)
    }

    /// A finding that the step makes fails it too. `more_steps` says whether the scenario has
    /// another for this guest, since the SDKs judge at the last what is left unchecked.
    pub(crate) async fn run_step(
        &mut self,
        index: u32,
        step: Step,
        limit: Duration,
        more_steps: bool,
    ) -> StepOutcome {
        let options = serde_json::json!({ "more_steps": more_steps }).to_string();
        let indices = GuestIndices::new(&self.linked);
        let ran = self.call(limit, &options, |store, instance| {
            Box::pin(async move {
                indices?.load(&mut *store, instance)?.call_run(store, index, &step).await
            })
        });
        let (result, outcome) = match ran.await {
            Ok(returned) => returned,
            Err(crash) => return StepOutcome::Crashed(crash.cause),
        };
        match (result, outcome.findings.into_iter().next()) {
            (Err(Failure::Other(why)), _) => StepOutcome::GaveUp(clipped(why)),
            (Err(Failure::Failed(why)), _) => StepOutcome::Failed(clipped(why)),
            (_, Some(finding)) => StepOutcome::Failed(finding.message),
            (Err(Failure::Skipped(why)), None) => StepOutcome::Skipped(clipped(why)),
            (Ok(()), None) => StepOutcome::Passed,
        }
    }
}
