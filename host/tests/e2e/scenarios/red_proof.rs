//! Only the plugin's absence may turn a scenario red: no short cut of the red-proof, and no harm
//! that the plugin has done to A0.

use super::{assert_findings, assert_red_at, demo, run};
use crate::support::{Output, Sandbox};

/// One scenario for each step, named after it. `hooks` is added to the step file.
fn plugin(hooks: &str, steps: &[&str]) -> Sandbox {
    let scenarios = steps.iter().map(|step| format!("  Scenario: {step}\n    Then {step}\n"));
    demo(&format!("Feature: F\n{}", String::from_iter(scenarios)))
        .with("tests/e2e/steps/short-cuts.ts", [include_str!("short-cuts.ts.txt"), hooks].concat())
        .with("webui/mark.txt", "here")
}

fn prove(plugin: &Sandbox) -> Output {
    run(plugin, "--only behaviour --trace off")
}

#[test]
fn a_scenario_that_overtook_a_slow_one_is_played_again() {
    let plugin = plugin("", &["it is slow without the plugin", "the earlier scenario has ended"]);
    let vacuous: [&[_]; 2] = [&["it is slow"], &["the earlier scenario has ended"]];
    assert_findings(&prove(&plugin).exits(1), "behaviour/fake-green", &vacuous);
}

#[test]
fn no_scenario_starts_beside_one_that_will_tidy_up() {
    let failing = "it fails slowly without the plugin";
    let tidy = "After(() => { shared = ''; });";
    let output = prove(&plugin(tidy, &[failing, "nobody else tidies up"])).exits(1);
    assert_red_at(&output, failing, &format!("Then {failing}"));
    assert_findings(&output, "behaviour/fake-green", &[&["nobody else tidies up"]]);
}

#[test]
fn waits_are_not_shortened_once_a0_has_stood_still() {
    let output = prove(&plugin("", &["A0 answers, if late"])).exits(1);
    assert_findings(&output, "behaviour/fake-green", &[&["passes without the plugin"]]);
}

#[test]
fn an_a0_that_the_plugin_has_harmed_proves_nothing() {
    let harm = "import os\ndef uninstall():\n    os.remove('/a0/webui/index.html')\n";
    let plugin = plugin("", &["the plugin is served"]).with("hooks.py", harm);
    prove(&plugin).exits(3).says("A0 serves no web UI");
    let output = run(&plugin, "--only behaviour,residue --trace off").exits(1);
    assert_eq!(output.rules_that("fail"), ["residue/files"]);
    assert_eq!(output.result("behaviour/fake-green")["status"], "skipped");
}
