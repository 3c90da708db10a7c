mod any_text;
mod never_runs;
mod purity;
mod steps;
mod structure;
mod tracing;

use a0kit_sdk::testing::{Checked, Fixture, assert_catalogue};
use a0kit_sdk::{Kind, Rule};

const FEATURE: &str = "tests/e2e/features/a.feature";
/// No finding.
const NONE: [u32; 0] = [];

/// This crate's own rules.
fn rules() -> Vec<Rule> {
    crate::RULES.iter().copied().filter(|rule| rule.id.starts_with("bdd/")).collect()
}

fn feature(text: &str) -> Fixture {
    Fixture::new().file(FEATURE, text)
}

/// The lines of the rule's findings, each of which must come with a remedy.
#[track_caller]
fn lines(rule: &Rule, fixture: &Fixture) -> Vec<u32> {
    let Checked { outcome, findings, places, .. } = fixture.check(rule);
    assert_eq!(outcome, Ok(()));
    assert!(findings.iter().all(|finding| finding.help.is_some()));
    places.iter().map(|place| place.rsplit(':').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn every_rule_has_a_manual_a_case_that_fires_and_a_near_miss() {
    assert_catalogue(&rules());
}

#[test]
fn a_file_that_cannot_be_read_gives_one_finding_among_all_rules() {
    let sound = crate::bdd::missing_spec_doc::RULE.good;
    let sound = feature("Feature: F\nScenario: S # BEH-1\nThen it works\n").files(sound);
    let deep = "(".repeat(50_000);
    let unreadable = [(Kind::Link, &b"../x"[..]), (Kind::Special, b"")];
    let unparsable = [(Kind::File, deep.as_bytes()), (Kind::File, b"this is not Gherkin")];
    let latin1 = [(Kind::File, &b"Feature: caf\xe9\n"[..])];
    for (path, faults) in [
        (FEATURE, [&unreadable[..], &unparsable, &latin1].concat()),
        ("tests/e2e/steps/a.ts", unparsable.into()),
        ("docs/spec/behaviour-spec.md", unreadable.into()),
        ("docs/spec/e2e.feature.md", unreadable.into()),
    ] {
        for (kind, content) in faults {
            let fixture = sound.clone().entry(path, kind, content);
            let places: Vec<_> =
                rules().iter().flat_map(|rule| fixture.check(rule).places).collect();
            assert_eq!(places, [format!("{path}:1")], "{kind:?}");
        }
    }
}

#[test]
fn step_code_is_judged_in_any_encoding_and_through_a_link() {
    let rule = &crate::bdd::swallowed_failure::RULE;
    let linked = Fixture::new().entry("tests/e2e/steps/a.ts", Kind::Link, "../a.ts");
    assert!(linked.check(rule).outcome.is_err());
    let code = b"// caf\xe9\nawait expect(button).toBeVisible().catch(() => {});";
    assert_eq!(linked.file("tests/e2e/a.ts", code).check(rule).places, ["tests/e2e/a.ts:2"]);
}

#[test]
fn fuzz() {
    const FACTS: &str = include_str!("../../../facts.tsv");
    fuzzing::static_rules(
        || Fixture::new().facts(FACTS).file("plugin.yaml", "name: demo\n"),
        crate::RULES,
    );
}
