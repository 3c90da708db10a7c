//! What playwright-bdd offers works or is refused by name, and a careless step cannot pass.

use super::{assert_findings, assert_red_at, demo, run};

const FEATURE: &str = r#"Feature: F
  @sound
  Scenario: Sound
    When A0's page loads wrongly once
    And I ask A0
    And I press the "Greet" button
    Then it is sound
      """json
      1
      """
    And I see "Warm greetings"

  @hooked
  Scenario: Hooked
    Given I open the web UI
    Then the plugin is disabled
"#;

/// Each step, with what its failure says.
const CARELESS: [[&str; 2]; 11] = [
    ["Then it returns false", "the step returned false"],
    ["Then it does not await", "nothing awaits this `expect`"],
    ["When it does not await a poll", "nothing awaits this `expect`"],
    ["Then it calls no matcher", "calls no matcher"],
    ["Then it expects a promise", "was given a promise"],
    ["Then it loops with forEach", "Expected: 1"],
    ["When it chains with then", "Received: \"then\""],
    ["Then it checks in a timer", "Received: \"timer\""],
    ["Then it drops a click", "Timeout 500ms"],
    ["Then it wants a prompt", "a0kit has no fixture `$prompt`"],
    ["Then it attaches", "a0kit has no `$testInfo.attach`"],
];

#[test]
fn hooks_and_fixtures_work_or_are_refused_and_careless_steps_fail() {
    let scenarios = CARELESS.map(|[step, _]| format!("  Scenario: {step}\n    {step}\n"));
    let plugin = demo(&(FEATURE.to_owned() + &scenarios.concat()))
        .with("tests/e2e/steps/a.ts", include_str!("playwright-bdd.ts.txt"))
        .with(
            "tests/e2e/steps/b.ts",
            "import { defineParameterType } from 'playwright-bdd';\ndefineParameterType({});\n",
        )
        .with(
            "tests/e2e/steps/c.ts",
            "import { Given } from 'playwright-bdd/decorators';\nGiven('a');\n",
        )
        .with("tests/e2e/steps/d.ts", "import { When } from '../fixtures';\nWhen('a', () => {});\n")
        .with(
            "tests/e2e/fixtures.ts",
            "import { test } from 'playwright-bdd';\nexport const When = test.use({});\n",
        );
    let output = run(&plugin, "--only behaviour --trace off").exits(1);

    let mut expected: Vec<&[&str]> = vec![
        &["b.ts", "a0kit has no `defineParameterType`"],
        &["c.ts", "a0kit has no `playwright-bdd/decorators`"],
        &["d.ts", "a0kit has no `test.use`"],
        &["\"Hooked\" fails"],
    ];
    expected.extend(CARELESS.iter().map(|it| &it[..]));
    assert_findings(&output, "behaviour/scenario", &expected);
    assert_red_at(&output, "Sound", "And I press the \"Greet\" button");
    assert_eq!(output.result("behaviour/weak-then")["status"], "pass");
    let log = plugin.read("artifacts/default/steps.log");
    assert_eq!(
        log.lines().take(5).collect::<Vec<_>>(),
        [
            "before I open the web UI",
            "after I open the web UI: passed",
            "before the plugin is disabled",
            "after the plugin is disabled: failed",
            "Hooked of tests/e2e/features/demo.feature failed",
        ]
    );
}
