use a0kit_sdk::testing::Fixture;

use super::{NONE, feature, lines};
use crate::bdd::*;
use crate::behaviours::{SPEC, TRACE};

fn specification(spec: &str, trace: &str) -> Fixture {
    feature("Feature: F\nScenario: S\nThen it works\n").file(SPEC, spec).file(TRACE, trace)
}

#[test]
fn a_behaviour_is_defined_where_its_id_leads() {
    let spec = "### 2.1 Copying (BEH-1)\n- **BEH-2 — Two.** Like BEH-90\n\n| Id |\n|-|\n| BEH-3 |\n\nBEH-4a: Four\n\n\
        (BEH-91 was withdrawn.)\n- ~~BEH-92~~\n```\nBEH-93\n```\n- BEH-1 again\n\n| Index |\n|-|\n| BEH-1 |\n| BEH-2a/b |\n";
    assert_eq!(lines(&untraced_behaviour::RULE, &specification(spec, "None.")), [1, 2, 6, 8]);
}

#[test]
fn only_a_claim_about_that_very_id_traces_it() {
    let spec = "- BEH-2\n";
    let silent = [
        "Scenario: S # BEH-20",
        "Nobody tests BEH-2.",
        "We like BEH-2.",
        "- BEH-2: not covered",
        "covers BEH-3..5",
    ];
    for trace in silent {
        assert_eq!(lines(&untraced_behaviour::RULE, &specification(spec, trace)), [1], "{trace}");
    }
    let traced = [
        "This covers BEH-1..3",
        "```\n@pytest-tier BEH-1…BEH-11\n```",
        "| BEH-1/2 | S |\n|-|-|",
        "Scenario: Nobody sees it # beh-2a",
        "- BEH-2 is skipped: no test can reach it, issue 4",
    ];
    for trace in traced {
        assert_eq!(lines(&untraced_behaviour::RULE, &specification(spec, trace)), NONE, "{trace}");
    }
    assert_eq!(
        lines(&untraced_behaviour::RULE, &specification("- BEH-2\n- BEH-2a\n", "Covers BEH-2")),
        [2]
    );
}

#[test]
fn real_scenarios_trace_and_only_those_that_run_exercise() {
    let text = "Feature: F\n@BEH-1\nScenario: S\nThen a\n# BEH-2\n@skip\nScenario: T\nThen b\n\nScenario: U # BEH-3b, BEH-99\nThen c\n";
    let fixture = specification("- BEH-1\n- BEH-2\n- BEH-3\n- BEH-4\n- BEH-5\n", "Covers BEH-4")
        .file(super::FEATURE, text);
    assert_eq!(lines(&untraced_behaviour::RULE, &fixture), [5]);
    assert_eq!(lines(&unexercised_behaviour::RULE, &fixture), [2, 4]);
    assert_eq!(lines(&unknown_behaviour::RULE, &fixture), [10]);
}
