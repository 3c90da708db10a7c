//! `a0kit.baseline.json`.

use a0kit::Digest;
use serde_json::json;

use crate::support::custom_rules::{self, check, configure, open_lines, warnings};
use crate::support::{Sandbox, checkout, transcript};

const FILE: &str = "a0kit.baseline.json";
const README: &str = "# Demo\nInstall\nTODO: explain\nUse\n";

fn accepted(readme: &str) -> Sandbox {
    let plugin = custom_rules::plugin(readme);
    plugin.a0kit("check --only house --write-baseline").says("wrote a0kit.baseline.json");
    plugin
}

#[test]
fn it_accepts_todays_findings_wherever_they_move() {
    let plugin = accepted(README);
    let written = plugin.read(FILE);
    for readme in [README, "\u{feff}New\r\n\r\nlines\r\n  TODO: explain\r\n", "TODO: explain"] {
        plugin.write("README.md", readme);
        let output = check(&plugin).exits(0);
        assert_eq!(output.result("house/todo")["status"], "waived");
        let digest = Digest::of(&written).to_string();
        assert_eq!(output.json()["plugins"][0]["inputs"]["baseline"], digest);
    }
    plugin.write("README.md", README);
    plugin.a0kit("check --only house --write-baseline").exits(0);
    assert_eq!(plugin.read(FILE), written);
}

#[test]
fn a_new_finding_that_looks_like_an_old_one_fails() {
    let plugin = accepted(README);
    plugin.write("README.md", format!("TODO: explain\n{README}"));
    assert_eq!(open_lines(&check(&plugin).exits(1), "house/todo"), [1]);
    plugin.write("README.md", README.replace("explain", "something else"));
    assert_eq!(open_lines(&check(&plugin).exits(1), "house/todo"), [3]);
}

#[test]
fn a_finding_on_a_whole_file_survives_a_new_first_line() {
    let plugin = Sandbox::plugin().with("default_config.yaml", "# Nothing yet.\n");
    let check = "check --profile strict --only config";
    plugin.a0kit(check).exits(1);
    plugin.a0kit(&format!("{check} --write-baseline")).exits(0);
    plugin.write("default_config.yaml", "# Demo\n# Nothing yet.\n");
    plugin.a0kit(check).exits(0);
}

#[test]
fn entries_go_once_their_rule_finds_nothing() {
    let plugin = accepted(README).with("README.md", "Done.\n");
    let stale = "the baseline lists findings of `house/todo` that no longer occur";
    assert_eq!(warnings(&check(&plugin).exits(0)), [stale]);
    plugin.a0kit("check --only house/draft --write-baseline").says("accepts 1 finding");
    plugin.a0kit("check --only house --write-baseline").says("accepts 0 findings");
    assert_eq!(warnings(&check(&plugin)), [""; 0]);
}

#[test]
fn it_takes_neither_a_mandatory_rule_nor_what_a_waiver_covers() {
    let plugin = custom_rules::plugin("DRAFT\nTODO\n");
    configure(&plugin, "waivers: [{rule: house/todo, reason: soon, expires: 9999-01-01}]");
    plugin.a0kit("check --only house --write-baseline").exits(1).says("accepts 0 findings");
}

#[test]
fn entries_for_a_mandatory_rule_do_not_count() {
    let plugin = custom_rules::plugin("DRAFT\nTODO\n");
    let entries = [("house/draft", "DRAFT"), ("house/todo", "TODO")].map(|(rule, word)| {
        let digest = Digest::of_parts([&*format!("the README says {word}"), "sure", word]);
        json!({"rule": rule, "path": "README.md", "fingerprint": digest, "context": digest})
    });
    plugin.write(FILE, json!({"format": 1, "findings": entries}).to_string());
    let output = check(&plugin).exits(1);
    assert_eq!(
        [output.rules_that("fail"), output.rules_that("waived")],
        [["house/draft"], ["house/todo"]]
    );
}

#[test]
fn it_holds_no_secret_and_accepts_no_other() {
    let token = |tail: &str| format!("{}_Zq81mVt0xLr4Kc7Bn2Wd9Hs5Jf3Gy6Pe{tail}", "ghp");
    let plugin = Sandbox::plugin().with("helpers/keys.py", format!("KEY = '{}'\n", token("1aXu")));
    plugin.a0kit("check --only layout/secret").exits(1);
    plugin.a0kit("check --only layout/secret --write-baseline").exits(0);
    assert!(!plugin.read(FILE).contains("Zq81"));
    plugin.write("helpers/keys.py", format!("KEY = '{}'\n", token("7bTo")));
    plugin.a0kit("check --only layout/secret").exits(1);
}

#[test]
fn format_1_is_read_for_ever_however_it_was_saved() {
    let frozen = std::fs::read_to_string(checkout("host/tests/frozen/baseline-1.json")).unwrap();
    let plugin = custom_rules::plugin(README);
    for saved in [format!("\u{feff}{}", frozen.replace('\n', "\r\n")), frozen] {
        plugin.write(FILE, saved);
        assert_eq!(check(&plugin).exits(0).result("house/todo")["status"], "waived");
    }
}

#[test]
fn a_damaged_one_is_an_error_and_is_left_alone() {
    let plugin = custom_rules::plugin(README);
    let files = ["{\n<<<<<<< HEAD\n", "", r#"{"format": 1}"#, r#"{"format": 2, "findings": {}}"#];
    insta::assert_snapshot!(transcript(files.map(|content| {
        plugin.write(FILE, content);
        let output = plugin.a0kit("check --only house --write-baseline").exits(2);
        assert_eq!(plugin.read(FILE), content);
        output
    })));
}
