use a0kit_sdk::testing::Fixture;

use super::{FEATURE, NONE, feature, lines};
use crate::bdd::*;

const SCENARIO: &str = "Scenario: S  # BEH-1\nThen it works\n";

#[test]
fn a_scenario_must_run() {
    let rule = &no_features::RULE;
    let idle = [
        String::new(),
        format!("@skip\nFeature: F\n{SCENARIO}"),
        format!("Feature: F\n{SCENARIO}Examples:\n| a |\n"),
        format!("Feature: F\n{SCENARIO}@fixme\nExamples:\n| a |\n| 1 |\n"),
    ];
    for text in idle {
        assert_eq!(lines(rule, &feature(&text)), [1], "{text}");
    }
    let nested =
        Fixture::new().file("tests/e2e/features/more/b.feature", format!("Feature: F\n{SCENARIO}"));
    assert_eq!(lines(rule, &nested), NONE);
}

#[test]
fn scenarios_are_mandatory_from_the_second_major_on() {
    let is_lowered =
        |fixture: Fixture| fixture.check(&no_features::RULE).findings[0].lowered.is_some();
    let adopted = Fixture::new().file(".devkit.yml", "");
    assert!(
        is_lowered(adopted.clone()) && is_lowered(adopted.clone().setting("devkit_major", "1"))
    );
    assert!(!is_lowered(adopted.clone().setting("devkit_major", "2")));
    assert!(!is_lowered(adopted.profile("strict")) && !is_lowered(Fixture::new()));
}

#[test]
fn a_scenario_needs_steps_and_an_outcome() {
    let cases = [
        ("Background:\nThen a\nScenario: S\n", &[4][..]),
        ("Scenario: S\nGiven a\nAnd b\n", &[2]),
        ("", &[1]),
        ("Background:\nGiven a\n", &[1]),
        ("Scenario Outline: S\nThen <a>\nExamples:\n| a |\n", &[2]),
        ("Scenario: S\n* a\n", &[]),
        ("@skip\nScenario: S\n", &[]),
    ];
    for (text, expected) in cases {
        assert_eq!(
            lines(&empty_scenario::RULE, &feature(&format!("Feature: F\n{text}"))),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_skip_without_a_reason_and_a_reference_of_its_own_is_untracked() {
    let untracked = [
        format!("Feature: F\n@slow @skip\n{SCENARIO}"),
        format!("Feature: F\n@fixme\n{SCENARIO}# CI has no clipboard, #12\n{SCENARIO}"),
        format!("\n@skip\nFeature: F\n{SCENARIO}"),
        format!("Feature: F\n@skip\nRule: R\n{SCENARIO}"),
        format!("Feature: F\n@skip # later\n{SCENARIO}"),
        format!("Feature: F\n@skip # CI has no clipboard\n{SCENARIO}"),
        format!("Feature: F\n@skip # see issue 12\n{SCENARIO}"),
    ];
    for text in untracked {
        assert_eq!(lines(&untracked_skip::RULE, &feature(&text)), [2], "{text}");
    }
    assert_eq!(lines(&untracked_skip::RULE, &feature("\u{feff}@skip\nFeature: F\n")), [1]);
    assert_eq!(
        lines(
            &untracked_skip::RULE,
            &feature(&format!("Feature: F\n{SCENARIO}@skip\nExamples:\n"))
        ),
        [4]
    );
}

#[test]
fn the_comment_may_stand_anywhere_beside_the_skip() {
    let tracked = [
        format!("Feature: F\n# no clipboard in CI,\n# issue 12\n@skip\n{SCENARIO}"),
        format!("Feature: F\n@skip  # flaky (#12)\n{SCENARIO}"),
        format!("Feature: F\n@skip\n{SCENARIO}# tested by a unit test, APP-E2E-1\n"),
        format!("@skip\nFeature: F\n# needs a key: https://example.org/7\n{SCENARIO}"),
        "Feature: F\n@skip\nScenario: S  # no clipboard, kit#headless\n".into(),
        format!("Feature: F\n@skip-link\n{SCENARIO}"),
    ];
    for text in tracked {
        assert_eq!(lines(&untracked_skip::RULE, &feature(&text)), NONE, "{text}");
    }
}

#[test]
fn outcome_tags_are_found_at_every_level() {
    let text = format!("Feature: F\n@fail\nRule: R\n@a @only\n{SCENARIO}@fail\nExamples:\n");
    assert_eq!(lines(&outcome_tag::RULE, &feature(&text)), [2, 4, 7]);
}

#[test]
fn a_broken_file_does_not_hide_the_others() {
    let fixture = feature("@only\nFeature: F\n").file("tests/e2e/features/b.feature", "prose");
    assert_eq!(fixture.check(&outcome_tag::RULE).places, [format!("{FEATURE}:1")]);
}

#[test]
fn empty_documents_are_missing() {
    let documents = missing_spec_doc::RULE.good.iter();
    let empty = documents.fold(Fixture::new(), |fixture, (path, _)| fixture.file(path, " \n"));
    assert_eq!(empty.check(&missing_spec_doc::RULE).findings.len(), 4);
}

#[test]
fn only_a_copy_of_the_common_parts_is_reported() {
    let rule = &copied_lifecycle::RULE;
    let own = "Feature: F\nScenario: S\nGiven the plugin is installed\nThen the plugin is listed\nAnd it greets me\n";
    let own = feature(own)
        .file("tests/_testkit/e2e/bdd/bdd-fixtures.ts", "")
        .file("playwright.config.ts", "");
    assert_eq!(lines(rule, &own), NONE);
    assert_eq!(lines(rule, &own.file("tests/e2e/playwright.config.ts", "")), [1]);
    assert_eq!(
        lines(rule, &feature("Feature: F\nScenario: S\nThen the plugin is no longer listed")),
        [2]
    );
}
