//! Keeps a step that only sets the scene from being the one that fails without the plugin.

use a0kit_sdk::live::steps::{Step, StepKind};
use a0kit_sdk::live::{Failure, Result, lifecycle};

pub fn is_red_proof() -> bool {
    lifecycle::stage() == "verify-uninstalled"
}

/// Going somewhere always sets the scene. `result` is how that went.
pub fn go(result: Result) -> Result {
    match result {
        // The red-proof then goes on to the next step.
        Err(Failure::Failed(why)) if is_red_proof() => Err(Failure::Skipped(why)),
        result => result,
    }
}

/// Using the page sets the scene after `Given`.
pub fn act(step: &Step, result: Result) -> Result {
    if step.kind == StepKind::Context { go(result) } else { result }
}
