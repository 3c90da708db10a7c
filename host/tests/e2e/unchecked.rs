//! `check` passes nothing that it left unchecked: a file that it cannot read, or a test that never runs.

use crate::support::{Output, Sandbox, custom_rules};

const LATIN1: &[u8] = b"# coding: latin-1\nNAME = 'caf\xe9'\n";

/// The paths of a rule's findings.
fn paths(output: &Output, rule: &str) -> Vec<String> {
    let findings = output.result(rule)["findings"].take();
    let path = |finding: &serde_json::Value| finding["path"].as_str().unwrap().to_owned();
    findings.as_array().unwrap().iter().map(path).collect()
}

#[test]
fn a_rule_that_stops_at_a_file_still_judges_the_others() {
    let plugin = Sandbox::plugin()
        .with_bundle("faulty.zip", "faulty 1.0.0", "faulty")
        .with("tests/a.py", "shell=True")
        .with("tests/b.py", LATIN1)
        .with("tests/d.py", "shell=True");
    plugin.sh("ln -s a.py tests/c.py");
    let check = || plugin.a0kit("check --bundle faulty.zip --only hasty --format json");
    let output = check().exits(1);
    for rule in ["hasty/skips", "hasty/panics", "hasty/remembers"] {
        assert_eq!(paths(&output, rule), ["tests/a.py", "tests/d.py"], "{rule}");
        assert_eq!(
            output.result(rule)["reason"],
            "it could not judge `tests/b.py`: it is not UTF-8 at line 2, column 12; \
             save it as UTF-8, or have the rule read bytes\n\
             it could not judge `tests/c.py`: it is a symbolic link to `a.py`; \
             put a readable, regular file there"
        );
    }
    plugin.sh(": > tests/a.py; : > tests/d.py");
    assert_eq!(check().exits(3).rules_that("error").len(), 3);
    plugin.sh("rm tests/b.py tests/c.py");
    check().exits(0);
}

#[test]
fn a_rule_is_skipped_only_if_its_file_is_missing_or_fails_anyway() {
    let plugin = custom_rules::plugin("").with("README.md", b"caf\xe9");
    custom_rules::check(&plugin).exits(3).says("it could not judge `README.md`");
    plugin.sh("rm README.md");
    assert_eq!(custom_rules::check(&plugin).exits(0).result("house/todo")["status"], "skipped");

    let plugin = Sandbox::plugin().with("plugin.yaml", b"name: demo\ntitle: Caf\xe9\n");
    let output = plugin.a0kit("check --format json").exits(1);
    assert_eq!(output.rules_that("fail"), ["manifest/invalid"]);
    assert_eq!(output.rules_that("error"), [""; 0]);
    let only = "check --only manifest/name --format json";
    plugin.a0kit(only).exits(3);
    let locked = plugin.with_copy("host/tests/frozen/lock-1.0.1.json", "a0kit.lock");
    assert_eq!(locked.a0kit(only).exits(0).result("manifest/name")["status"], "skipped");
}

#[test]
fn other_encodings_and_binary_files_are_judged_and_not_blamed() {
    let plugin = Sandbox::plugin()
        .with("helpers/old.py", LATIN1)
        .with("README.md", b"# Caf\xe9\n\nGreets the user.\n")
        .with("webui/icon.png", Vec::from_iter(0..=255));
    plugin.sh("mkdir tests; ln -s ../helpers/old.py tests/; ln -s absent tests/gone.py");
    plugin.a0kit("check").exits(0);
}

#[test]
fn a_file_too_large_to_search_for_secrets_is_no_pass() {
    let plugin = Sandbox::plugin()
        .with("a0kit.yml", "limits: { file_bytes: 1000 }\n")
        .with("docs/demo.mp4", [0; 1001]);
    plugin.a0kit("check").exits(3).says("`docs/demo.mp4`").says("raise `limits.file_bytes`");
}

#[test]
fn a_key_from_keygen_fails_the_check_and_is_not_shown() {
    let plugin = Sandbox::plugin();
    plugin.a0kit("bundle keygen acme").exits(0).says("keep acme.key outside your repository");
    plugin.sh("mkdir tests; cp acme.key tests/renamed");
    let output = plugin.a0kit("check --format json").exits(1);
    assert_eq!(paths(&output, "layout/secret"), ["acme.key", "tests/renamed"]);
    assert!(!output.stdout.contains(&plugin.read("acme.key").lines().last().unwrap()[60..100]));
}

#[test]
fn a_test_that_never_runs_fails_the_check() {
    let feature = "Feature: F\n  Scenario: S\n    Then I see \"Hello\"\n";
    let plugin = Sandbox::plugin()
        .with(".gitignore", "draft*\n")
        .with("tests/e2e/features/a.feature", feature.replace("Scenario", "scenario"))
        .with("tests/e2e/features/b.feature", feature)
        .with("tests/e2e/features/drafts/c.feature", feature)
        .with("tests/e2e/features/drafts/notes.txt", "")
        .with("tests/e2e/d.feature", feature);
    let output = plugin.a0kit("check --format json").exits(1);
    assert_eq!(output.rules_that("fail"), ["bdd/syntax", "bdd/misplaced-file"]);
    assert_eq!(paths(&output, "bdd/syntax"), ["tests/e2e/features/a.feature"]);
    assert_eq!(
        paths(&output, "bdd/misplaced-file"),
        ["tests/e2e/d.feature", "tests/e2e/features/drafts/c.feature"]
    );
}
