//! Checks that the install took effect.

pub mod config;
pub mod dependencies;
pub mod doctor;
pub mod env;
pub mod files;
pub mod loads;
mod offline;
pub mod refused;

use a0kit_sdk::live::exec::Command;
use a0kit_sdk::live::{Value, lifecycle, plugin, snapshots};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, Stop, skip};
use serde::de::DeserializeOwned;

use crate::excerpt;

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

/// Runs a script of ours in A0's interpreter. It reads JSON, and its last line is JSON.
fn run_script<T: DeserializeOwned>(script: &str, question: &Value) -> Outcome<T> {
    let output = Command::python(&["-c", script]).input(question.to_string()).run()?;
    serde_json::from_str(output.text().lines().last().unwrap_or_default()).map_err(|_| {
        Stop::Other(excerpt::with_tail("its script failed in the container", &output.transcript()))
    })
}
