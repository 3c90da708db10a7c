//! The host knows no rule: a third party's attributes do what the built-in rules' do.

use super::*;

#[test]
fn a_rule_starts_the_scenarios_and_runs_in_each_stage_that_it_names() {
    let feature = "Feature: Page\n  Scenario: It loads\n    Then I see \"New Chat\"\n";
    let output = plugin()
        .with_bundle("tests/acme.zip", "acme 1.0.0", "stage-probe")
        .with("a0kit.yml", "bundles: [tests/acme.zip]\n")
        .with("tests/e2e/features/page.feature", feature)
        .run("--only acme");
    assert_eq!(
        faults(&output.exits(0).json()["plugins"][0]),
        [
            "default: warn acme/stage: install",
            "default: warn acme/stage: verify-installed",
            "default: warn acme/scenarios: It loads: Ending::Passed",
            "default: warn acme/stage: uninstall",
        ]
    );
}
