//! Checks that the install took effect.

pub mod config;
pub mod dependencies;
pub mod doctor;
pub mod env;
pub mod files;
pub mod loads;
pub mod refused;

use a0kit_sdk::live::{lifecycle, plugin, snapshots};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, skip};

const VERIFY: Rule = Rule { stage: Stage::VerifyInstalled, ..Rule::STATIC };

fn is_listed() -> Outcome<bool> {
    let name = lifecycle::plugin_name();
    Ok(snapshots::plugins()?.after.iter().any(|plugin| plugin.name == name))
}

/// A plugin that is not there is the finding of `install/files` alone.
fn require_listed() -> Outcome {
    if is_listed()? { Ok(()) } else { skip("A0 does not list the plugin") }
}

/// The repository path of an installed file.
pub fn in_repo(repo: &Repo, installed: &str) -> Option<String> {
    let inside = installed.strip_prefix(&plugin::folder())?.strip_prefix('/')?;
    repo.plugin_path(inside).ok()
}
