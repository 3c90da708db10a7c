//! Guests in five languages: scaffolds, builds, test cases, and what a guest can reach.

mod agent;
mod cases;
mod examples;
mod frozen;
mod invalid;
mod languages;
mod parsers;
mod sandbox;
mod scripts;
mod slips;

use serde_json::Value;

use crate::support::{MANIFEST, Output, Sandbox, checkout};

const HOOK: &str = "tests/e2e/hooks/verify-installed";

impl Sandbox {
    /// A project of one source file, with one case that expects what `case` says.
    fn project(file: &str, source: &str, case: &str) -> Self {
        Self::empty().with(file, source).with("cases/only/case.yml", case)
    }
}

/// The status of a rule in one plugin's report, then its findings' messages.
#[track_caller]
fn verdict(plugin: &Value, rule: &str) -> Vec<String> {
    let result = plugin["results"].as_array().unwrap().iter().find(|it| it["rule"] == rule);
    let result = result.unwrap_or_else(|| panic!("`{rule}` is not in:\n{plugin:#}"));
    let messages = result["findings"].as_array().unwrap().iter().map(|it| &it["message"]);
    [&result["status"]].into_iter().chain(messages).map(|it| it.as_str().unwrap().into()).collect()
}
