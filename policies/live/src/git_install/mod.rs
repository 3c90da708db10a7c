//! The plugin as the hub installs it: cloned by A0.

pub mod edited_file;
pub mod hook;
pub mod refused;
pub mod use_again;

use a0kit_sdk::live::lifecycle;
use a0kit_sdk::{Outcome, skip};

fn require_installed() -> Outcome {
    lifecycle::refusal("install").map_or(Ok(()), |_| skip("the plugin was not installed"))
}
