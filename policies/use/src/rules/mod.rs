pub mod handler;
pub mod tool;
pub mod turn;

use a0kit_sdk::live::{AFTER_EVERYTHING, AUTOMATIC_USE, SELF_CONTAINED_IF_MISSING, USES_AGENT};
use a0kit_sdk::{Rule, Stage};

/// These rules run last, so that what their calls change cannot spoil a hook or a scenario.
const USE: Rule = Rule {
    stage: Stage::VerifyInstalled,
    attributes: &[AFTER_EVERYTHING, AUTOMATIC_USE, SELF_CONTAINED_IF_MISSING, USES_AGENT],
    ..Rule::STATIC
};
