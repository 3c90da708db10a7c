//! Scenarios in real Chromium, on the stand-in.

mod agent;
mod faults;
mod freezes;
mod hollow;
mod playwright;
mod playwright_bdd;
mod red_proof;
mod showcase;
mod wasm;

use std::process::Command;

use serde_json::Value;

use crate::support::{Output, SHORT_WAITS, Sandbox};

const FEATURE: &str = "tests/e2e/features/demo.feature";

fn demo(feature: &str) -> Sandbox {
    Sandbox::plugin()
        .with("extensions/webui/sidebar-end/greeting.html", include_str!("demo.html"))
        .with(FEATURE, feature)
        .with("a0kit.yml", SHORT_WAITS)
}

/// The demo is no example to the static rules.
fn booting(sandbox: &Sandbox, args: &str) -> Command {
    sandbox.booting(&format!("{args} --no-check"))
}

fn run(sandbox: &Sandbox, flags: &str) -> Output {
    Output::of(&mut booting(sandbox, &format!("run --format json {flags}")))
}

#[track_caller]
fn scenario(output: &Output, name: &str) -> Value {
    let scenarios = output.json()["plugins"][0]["scenarios"].take();
    let found = scenarios.as_array().into_iter().flatten().find(|it| it["name"] == name);
    found.unwrap_or_else(|| panic!("`{name}` is not in the report:\n{}", output.stdout)).clone()
}

#[track_caller]
fn assert_red_at(output: &Output, name: &str, step: &str) {
    let scenario = scenario(output, name);
    assert!(scenario["status"] == "pass" && scenario["red_at"] == step, "{scenario:#}");
}

/// Asserts one finding for each item, in order, whose line, message and help hold all its parts.
#[track_caller]
fn assert_findings(output: &Output, rule: &str, expected: &[&[&str]]) {
    let result = output.result(rule);
    let text = |it: &Value| it.as_str().unwrap_or_default().to_owned();
    let findings = result["findings"].as_array().unwrap().iter();
    let shown = |it: &Value| {
        format!("line {}: {}\n{}", it["line"], text(&it["message"]), text(&it["help"]))
    };
    let findings: Vec<_> = findings.map(shown).collect();
    assert_eq!(findings.len(), expected.len(), "{result:#}");
    for (finding, parts) in findings.iter().zip(expected) {
        assert!(
            parts.iter().all(|part| finding.contains(part)),
            "{parts:?} are not all in:\n{finding}"
        );
    }
}
