//! What the tests of every family share, and the tests over all rules.

use a0kit_sdk::testing::{Fixture, assert_catalogue_on};
use a0kit_sdk::{Kind, Rule, Stop};

use crate::RULES;

pub const MANIFEST: &str = "name: demo\ntitle: Demo\ndescription: Shares a chat.\nversion: 1.0.0\n";

/// A plugin at the root with a sound manifest, and `files` laid over it.
pub fn plugin(files: &[(&str, &str)]) -> Fixture {
    Fixture::new().file("plugin.yaml", MANIFEST).files(files)
}

/// Asserts exactly one finding, at `place`, with a remedy, whose text holds `says`.
#[track_caller]
pub fn assert_fires(rule: &Rule, fixture: &Fixture, place: &str, says: &str) {
    let checked = fixture.check(rule);
    assert_eq!(checked.places, [place], "expected `{says}`: {checked:?}");
    let finding = &checked.findings[0];
    let text = format!("{}\n{}", finding.message, finding.help.as_ref().unwrap());
    assert!(text.contains(says), "`{says}` is not in: {text}");
}

#[track_caller]
pub fn assert_passes(rule: &Rule, fixture: &Fixture) {
    let checked = fixture.check(rule);
    assert!(checked.passed(), "{checked:?}");
}

#[track_caller]
pub fn assert_skips(rule: &Rule, fixture: &Fixture) {
    let checked = fixture.check(rule);
    assert!(matches!(checked.outcome, Err(Stop::Skipped(_))), "{checked:?}");
    assert_eq!(checked.findings, []);
}

/// Asserts that the fix gives `expected`, which the rule then passes.
#[track_caller]
pub fn assert_fixes(rule: &Rule, fixture: &Fixture, path: &str, expected: &str) {
    assert_eq!(fixture.fixed(rule, path), expected);
    assert_passes(rule, &fixture.clone().file(path, expected));
}

#[test]
fn every_rule_has_a_manual_a_case_that_fires_and_a_near_miss() {
    // A fixture does not read the `a0kit.yml` of an example.
    let base = Fixture::new().setting("a0_compat", "\"upstream\"");
    let not_in_git = r#"{ "built": ["webui/app.js"], "uncommitted": [] }"#;
    assert_catalogue_on(&base.setting("a0kit:not-in-git", not_in_git), RULES);
}

#[test]
fn a_file_that_cannot_be_read_gives_one_finding_among_all_rules() {
    let deep = "[".repeat(50_000);
    for path in [
        "plugin.yaml",
        "meta.yaml",
        "default_config.yaml",
        "README.md",
        "CLAUDE.md",
        "Makefile",
        "index.yaml",
        ".github/workflows/plugin-e2e.yml",
    ] {
        let mut faults = vec![(Kind::Link, &b"/etc/passwd"[..]), (Kind::Special, b"")];
        if path.ends_with("ml") {
            faults.extend([(Kind::File, &b"a: caf\xe9\n"[..]), (Kind::File, deep.as_bytes())]);
        }
        for (kind, content) in faults {
            let fixture = plugin(&[]).entry(path, kind, content);
            let checks = RULES.iter().map(|rule| fixture.check(rule));
            let mut places: Vec<_> = checks.flat_map(|checked| checked.places).collect();
            places.retain(|place| place.starts_with(path));
            assert_eq!(places, [format!("{path}:1")], "{kind:?}");
        }
    }
}

#[test]
fn a_readme_in_latin1_is_judged_all_the_same() {
    let fixture = plugin(&[]).file("README.md", b"# Caf\xe9\n\nSee [more](gone.md).\n");
    assert_fires(&crate::readme::missing::RULE, &fixture, "README.md:1", "is not UTF-8");
    assert_fires(&crate::readme::broken_link::RULE, &fixture, "README.md:3", "gone.md");
    let checked = fixture.check(&crate::readme::skeleton::RULE);
    assert!(!checked.findings.is_empty() && checked.findings.iter().all(|it| it.edits.is_empty()));
}

#[test]
fn fuzz() {
    fuzzing::static_rules(|| plugin(&[]), RULES);
}
