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

/// Whether `hooks.py` defines or imports the function.
fn has_hook(repo: &Repo, name: &str) -> bool {
    let source = repo.text_lossy(HOOKS).unwrap_or_default();
    let is_definition =
        |line: &&str| line.starts_with(char::is_alphabetic) || line.trim() == format!("{name},");
    source.lines().filter(is_definition).any(|line| syntax::mentions(line, name))
}
