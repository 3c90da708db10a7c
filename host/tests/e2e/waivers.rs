//! `waivers` in the configuration.

use crate::support::custom_rules::{self, check, configure, open_lines, warnings};
use crate::support::{Sandbox, transcript};

fn waive(plugin: &Sandbox, fields: &str) {
    configure(plugin, &format!("waivers:\n  - {{reason: not yet written, {fields}}}\n"));
}

#[test]
fn a_waiver_turns_a_failure_into_waived_and_keeps_the_finding() {
    let plugin = custom_rules::plugin("TODO\n");
    check(&plugin).exits(1);
    for fields in ["rule: house/todo", "rule: HOUSE", "rule: house/todo, expires: 9999-01-01"] {
        waive(&plugin, fields);
        let output = check(&plugin).exits(0);
        assert_eq!(output.result("house/todo")["status"], "waived");
        assert_eq!(output.result("house/todo")["findings"][0]["waived"], "not yet written");
        assert_eq!(warnings(&output), [""; 0]);
    }
    plugin.a0kit("check --only house").says("waived 1 finding of house/todo: not yet written");
}

#[test]
fn a_path_covers_a_file_a_folder_or_a_glob_and_nothing_beside_it() {
    let plugin = Sandbox::plugin().with("helpers/old/a[1].py", "def (\n");
    for (path, exit) in [
        ("helpers/old/a[1].py", 0),
        ("./helpers/old/", 0),
        (r"helpers\old", 0),
        ("helpers/*", 0),
        ("**/*.py", 0),
        (".", 0),
        ("helpers/ol", 1),
        ("helpers/*.py", 1),
        ("old", 1),
        ("/helpers", 1),
    ] {
        plugin.write(
            "a0kit.yml",
            format!("waivers: [{{rule: python/syntax, reason: old, path: '{path}'}}]"),
        );
        let output = plugin.a0kit("check --only python/syntax --format json");
        assert_eq!((output.code, warnings(&output).len()), (Some(exit), exit as usize), "{path}");
    }
}

#[test]
fn an_expired_waiver_no_longer_holds_and_says_so() {
    let plugin = custom_rules::plugin("TODO\n");
    waive(&plugin, "rule: house/todo, expires: 2020-02-29");
    let output = check(&plugin).exits(1);
    assert_eq!(warnings(&output), ["the waiver for `house/todo` expired on 2020-02-29"]);
    assert_eq!(output.json()["plugins"][0]["warnings"][0]["line"], 4);
    assert_eq!(output.json()["plugins"][0]["inputs"]["expired_waivers"][0], 0);
}

#[test]
fn a_waiver_is_unused_only_if_its_rule_ran() {
    let plugin = custom_rules::plugin("Done.\n");
    waive(&plugin, "rule: house/todo");
    let unused = "the waiver for `house/todo` is unused: it covers no finding";
    assert_eq!(warnings(&check(&plugin).exits(0)), [unused]);
    assert_eq!(warnings(&plugin.a0kit("check --only house/draft --format json")), [""; 0]);

    waive(&plugin, "rule: house");
    assert_eq!(warnings(&plugin.a0kit("check --only house/draft --format json")), [""; 0]);

    plugin.sh("rm README.md");
    let output = check(&plugin);
    assert_eq!((output.rules_that("skipped").len(), warnings(&output).len()), (2, 0));
}

#[test]
fn a_mandatory_rule_cannot_be_waived() {
    let plugin = custom_rules::plugin("DRAFT\nTODO\n");
    for rule in ["house/draft", "house/*"] {
        waive(&plugin, &format!("rule: {rule}"));
        let output = check(&plugin).exits(1);
        assert_eq!(open_lines(&output, "house/draft"), [1]);
        assert_eq!(
            warnings(&output),
            ["`house/draft` is mandatory, so this waiver does not apply to it"]
        );
    }
}

#[test]
fn a_waiver_hides_no_broken_rule_and_a_scoped_one_no_finding_past_the_limit() {
    let plugin = Sandbox::plugin().with_bundle("faulty.zip", "faulty 1.0.0", "faulty");
    plugin.write("a0kit.yml", "waivers: [{rule: broken, reason: known}]");
    plugin.a0kit("check --bundle faulty.zip --only broken/panics").exits(3).says("own words");

    let plugin = custom_rules::plugin("TODO TODO TODO\n");
    for (scope, exit) in [("", 0), (", path: README.md", 1)] {
        let waiver = format!("waivers: [{{rule: house/todo, reason: known{scope}}}]");
        configure(&plugin, &format!("limits: {{findings: 2}}\n{waiver}"));
        check(&plugin).exits(exit);
    }
}

#[test]
fn a_wrong_waiver_is_shown_where_it_stands() {
    let plugin = custom_rules::plugin("TODO\n");
    waive(&plugin, "rule: house/tood");
    plugin.a0kit("check --only house").exits(1).says("did you mean `house/todo`?");
    let fields = [
        "path: 'a['",
        "path: ''",
        "path: ../other",
        "expires: soon",
        "expires: 2027-02-30",
        "expires: 30/06/2030",
    ];
    insta::assert_snapshot!(transcript(fields.map(|wrong| {
        waive(&plugin, &format!("rule: house/todo, {wrong}"));
        plugin.a0kit("check").exits(2)
    })));
}
