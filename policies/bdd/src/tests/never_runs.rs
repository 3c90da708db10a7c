//! Tests that were written, and that no run would play.

use a0kit_sdk::Kind;
use a0kit_sdk::testing::Fixture;

use super::{FEATURE, NONE, feature, lines};
use crate::bdd::{empty_scenario, misplaced_file, syntax};

const STEPS: &str = "Given I am in a chat\nThen I see \"Hi\"\n";
const SOUND: &str = "Feature: F\nScenario: S\nThen it works\n";

#[test]
fn steps_that_are_read_as_a_description_are_a_fault() {
    let headers = [
        "scenario: S",
        "SCENARIO: S",
        "Scenario : S",
        "Scenario S",
        "Scenario：S",
        "Senario: S",
        "Scenarios: S",
        "Scenario outline: S",
        "background:",
    ];
    let mut cases: Vec<_> = headers.iter().map(|it| (format!("{it}\n{STEPS}"), 2)).collect();
    cases.extend(
        [
            (STEPS, 2),
            ("Test: S\nWhen I ask\nThen I am told\n", 3),
            ("Then I see \"Hi\"\n", 2),
            ("given I am in a chat\nthen I see \"Hi\"\n", 2),
            ("scenario: S\n* I ask\n", 2),
            ("Backgroud:\nGiven I am in a chat\n", 2),
            ("Rule: R\nscenario: S\nThen I see \"Hi\"\n", 3),
            ("Scenario: S\ngiven I am in a chat\nThen I see \"Hi\"\n", 3),
            ("Scenario: S\nGvien I am in a chat\nThen I see \"Hi\"\n", 3),
            ("Scenario: S\nWhen: I ask\nThen I see \"Hi\"\n", 3),
            ("Scenario: S\nWhen\u{a0}I ask\nThen I see \"Hi\"\n", 3),
            ("Scenario: S\nIt greets.\nTHEN I see \"Hi\"\n", 4),
            ("Background:\ngiven I am in a chat\n", 3),
            ("Scenario: S\nThen a\nScenarios: T\nWhen I ask\nThen I am told\n", 5),
        ]
        .map(|(text, line)| (text.to_owned(), line)),
    );
    for (text, line) in cases {
        let fixture = feature(&format!("Feature: F\n{text}Scenario: Runs\nThen it works\n"));
        assert_eq!(lines(&syntax::RULE, &fixture), [line], "{text}");
    }
    let french = "# language: fr\nFonctionnalité: F\nscénario: S\nAlors je vois\n";
    assert_eq!(lines(&syntax::RULE, &feature(french)), [3]);
}

#[test]
fn prose_may_start_with_the_words_of_steps() {
    for prose in [
        "As a user\nI want a link\nSo that I can share it\n",
        "When a user asks, a link is copied.\nThen they can paste it.\n",
        "A link is copied\nwhen the user asks for it\nand the chat is saved\n",
        "Examples:\n* one chat\n* two chats\n",
        "The link is copied\n",
        "Gives the user a link\n",
        "Background information follows\nand ends here\n",
    ] {
        for text in [format!("{prose}Scenario: S\n"), format!("Scenario: S\n{prose}")] {
            // Under a scenario these would be real steps and examples.
            if text.starts_with("Scenario: S\nExamples:") {
                continue;
            }
            let fixture = feature(&format!("Feature: F\n{text}{STEPS}"));
            assert_eq!(lines(&syntax::RULE, &fixture), NONE, "{text}");
        }
    }
}

#[test]
fn only_a_missing_outcome_is_a_warning_by_default() {
    let is_lowered = |text: &str, profile: &str| {
        let checked = feature(text).profile(profile).check(&empty_scenario::RULE);
        checked.findings[0].lowered.is_some()
    };
    let no_outcome = "Feature: F\nScenario: S\nWhen I ask\n";
    assert!(is_lowered(no_outcome, "plugin") && !is_lowered(no_outcome, "devkit"));
    assert!(!is_lowered("Feature: F\nScenario: S\n", "plugin"));
    assert!(!is_lowered(&format!("{no_outcome}Examples:\n| a |\n"), "plugin"));
}

fn misplaced(files: &[(&str, &str)]) -> Vec<String> {
    let checked = Fixture::new().files(files).check(&misplaced_file::RULE);
    assert_eq!(checked.outcome, Ok(()));
    checked.places
}

#[test]
fn a_feature_in_another_place_or_under_another_name_never_runs() {
    for path in [
        "a.feature",
        "features/a.feature",
        "tests/features/a.feature",
        "test/e2e/features/a.feature",
        "tests/e2e/feature/a.feature",
        "Tests/E2E/Features/a.feature",
        "tests/e2e/steps/a.feature",
        "tests/e2e/features/a.feature.txt",
        "tests/e2e/features/a.features",
        "tests/e2e/features/a.fetaure",
        "tests/e2e/features/a.gherkin",
        "tests/e2e/features/a.feature ",
        "tests/e2e/features/a",
    ] {
        assert_eq!(misplaced(&[(path, SOUND)]), [path]);
    }
    let nested = "usr/plugins/demo/tests/e2e/features/a.feature";
    assert_eq!(misplaced(&[("usr/plugins/demo/plugin.yaml", ""), (nested, SOUND)]), [nested]);
    let linked = Fixture::new().entry("tests/e2e/features", Kind::Link, "../../docs");
    assert_eq!(linked.check(&misplaced_file::RULE).places, ["tests/e2e/features"]);
}

#[test]
fn other_features_are_left_alone() {
    let files = [
        (FEATURE, SOUND),
        ("tests/e2e/features/a.feature.orig", SOUND),
        ("tests/e2e/features/more/B.FEATURE", SOUND),
        ("tests/e2e/features/README.md", "# Features\n\nOne file for each.\n"),
        ("docs/spec/e2e.feature.md", SOUND),
        ("skills/bdd/sample.feature", SOUND),
        ("tests/fixtures/a.feature", SOUND),
        ("features/a.feature", SOUND),
        ("features/steps/a.py", "from behave import then\n@then('it works')\ndef _(): ...\n"),
        ("tests/unit/a.feature", SOUND),
        ("tests/unit/test_a.py", "from pytest_bdd import scenarios\n"),
    ];
    assert_eq!(misplaced(&files), [""; 0]);
}

#[test]
fn steps_and_scripts_must_be_where_they_are_loaded() {
    let python = "from a0kit.steps import then\n@then('it works')\ndef _(page): ...\n";
    let wasm = "import { step } from 'a0kit/steps';\nstep('it works', () => {});\n";
    let node = "import {\n  Then,\n} from '../bdd-fixtures';\nThen('it works', () => {});\n";
    let script = "export default async ({ page }) => {};\n";
    for (path, code) in [
        ("tests/e2e/steps.py", python),
        ("tests/e2e/features/steps/a.py", python),
        ("tests/e2e/steps/a.mjs", wasm),
        ("tests/steps/a.ts", node),
        ("tests/e2e/steps/a.cjs", node),
        ("tests/e2e/behavior.mjs", script),
        ("tests/e2e/behaviour.js", script),
        ("tests/behaviour.mjs", script),
        ("tests/e2e/specs/a.js", script),
        ("tests/e2e/specs/more/a.mjs", script),
    ] {
        assert_eq!(misplaced(&[(path, code)]), [path]);
    }
    let shadowed = [("tests/e2e/behaviour.mjs", script), ("tests/e2e/specs/a.mjs", script)];
    assert_eq!(misplaced(&shadowed), ["tests/e2e/behaviour.mjs"]);
    let sound = [
        ("tests/e2e/steps/a.py", python),
        ("tests/e2e/steps/b.js", wasm),
        ("tests/e2e/steps/c.ts", &format!("import '../support/shared';\n{node}")),
        ("tests/e2e/support/shared.ts", node),
        ("tests/e2e/playwright.config.ts", "import { defineBddConfig } from 'playwright-bdd';\n"),
        ("tests/e2e/specs/a.mjs", &format!("import open from './lib/open.mjs';\n{script}")),
        ("tests/e2e/specs/lib/open.mjs", script),
    ];
    assert_eq!(misplaced(&sound), [""; 0]);
}
