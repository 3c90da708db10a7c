//! Only the plugin's absence may turn a scenario red: no other scenario, no standstill, and no harm
//! that the plugin has done to A0.

use super::{assert_findings, assert_red_at, demo, run};
use crate::support::{Output, RED_PROOF_RULES, Sandbox};

/// One scenario for each step, named after it. `hooks` is added to the step file.
fn plugin(hooks: &str, steps: &[&str]) -> Sandbox {
    let scenarios = steps.iter().map(|step| format!("  Scenario: {step}\n    Then {step}\n"));
    demo(&format!("Feature: F\n{}", String::from_iter(scenarios)))
        .with(
            "tests/e2e/steps/side-by-side.ts",
            [include_str!("side-by-side.ts.txt"), hooks].concat(),
        )
        .with("webui/mark.txt", "here")
}

fn prove(plugin: &Sandbox) -> Output {
    run(plugin, &format!("--only {RED_PROOF_RULES} --trace off"))
}

const WAITING: [&str; 2] = ["it waits for the next scenario", "nobody is waiting"];

#[test]
fn a_hollow_scenario_is_caught_however_slow_it_is_and_whatever_the_others_do() {
    let hollow = [
        "it is slow without the plugin",
        "the earlier scenario has ended",
        "it reads its variable after a wait",
    ];
    let plugin = plugin("", &[&hollow[..], &["another scenario writes that variable"]].concat());
    let findings = hollow.each_ref().map(std::slice::from_ref);
    assert_findings(&prove(&plugin).exits(1), "behaviour/fake-green", &findings);
}

#[test]
fn scenarios_wait_side_by_side_unless_a_hook_will_tidy_up() {
    let output = prove(&plugin("", &WAITING)).exits(0);
    assert_red_at(&output, WAITING[1], "Then nobody is waiting");
    let output = prove(&plugin("After(() => {});", &WAITING)).exits(1);
    assert_findings(&output, "behaviour/fake-green", &[&[WAITING[1]]]);
}

#[test]
fn a_failure_while_a0_stands_still_does_not_count() {
    let output = prove(&plugin("", &["A0 answers, unless it stands still"])).exits(1);
    assert_findings(&output, "behaviour/fake-green", &[&["passes without the plugin"]]);
}

#[test]
fn an_a0_that_the_plugin_has_harmed_proves_nothing() {
    let harm = "import os\ndef uninstall():\n    os.remove('/a0/webui/index.html')\n";
    let plugin = plugin("", &["the plugin is served"]).with("hooks.py", harm);
    prove(&plugin).exits(3).says("A0 serves no web UI");
    let output = run(&plugin, &format!("--only {RED_PROOF_RULES},residue --trace off")).exits(1);
    assert_eq!(output.rules_that("fail"), ["residue/files"]);
    assert_eq!(output.result("behaviour/fake-green")["status"], "skipped");
}
