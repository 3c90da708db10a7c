//! The update that A0 makes with `git pull`, between the hooks `pre_update` and `install`.

mod files;
pub mod hook;
pub mod lost_config;
pub mod lost_data;
pub mod refused;
pub mod use_again;

use a0kit_sdk::live::{PREPARES, lifecycle};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, skip};

const UPDATE: Rule = Rule { stage: Stage::Update, attributes: &[PREPARES], ..Rule::STATIC };

const HOOKS: &str = "hooks.py";

fn require_updated() -> Outcome {
    lifecycle::refusal("update").map_or(Ok(()), |_| skip("the plugin was not updated"))
}

fn unneeded() -> Outcome {
    skip("it does not need that step")
}

fn has_hook(repo: &Repo, name: &str) -> bool {
    syntax::mentions(&repo.text_lossy(HOOKS).unwrap_or_default(), name)
}
