//! What each format says of one run.

use std::process::Stdio;

use quick_junit::TestCaseStatus;
use serde_json::json;

use crate::stored::{FORMATS, convert, frozen, with_report};
use crate::support::{Output, Sandbox, custom_rules, normalise};

const MIXED: &str =
    "check --bundle house.zip --bundle faulty.zip --only house,broken/gives-up,loud,sound/after";

/// Under [`MIXED`], one rule each fails, breaks, warns, is waived and passes.
fn mixed() -> Sandbox {
    let config = "\
colour: red
rules: {loud/floods: {options: {warnings: 1}}}
waivers: [{rule: house/todo, reason: not yet written}]
";
    custom_rules::plugin("# Démo\n\nÉté DRAFT\nTODO\n")
        .with_bundle("faulty.zip", "faulty 1.0.0", "faulty")
        .with("a0kit.yml", config)
}

fn render(format: &str) -> Output {
    mixed().a0kit(&format!("{MIXED} --format {format}")).exits(1)
}

#[test]
fn human() {
    insta::assert_snapshot!(normalise(&render("human").stdout));
}

#[test]
fn human_after_a_live_run() {
    insta::assert_snapshot!(convert(&frozen(), "human").stdout);
}

#[test]
fn human_gives_the_skips_and_digests_of_a_pass_only_when_asked() {
    let verbose = with_report(&frozen()).a0kit("report convert report.json -v").stdout;
    insta::assert_snapshot!(verbose.split_once("   feature ").unwrap().1);
}

#[test]
fn human_is_quiet_and_colourless_when_all_is_well() {
    let plugin = Sandbox::plugin();
    let output = plugin.a0kit("check --only manifest/name").exits(0);
    insta::assert_snapshot!(normalise(&output.stdout) + &output.stderr);
    let forced =
        Output::of(plugin.command("check --only manifest/name").env("CLICOLOR_FORCE", "1"));
    assert!(forced.stdout.contains("\u{1b}[32m"));
}

#[test]
fn human_gives_the_releases_and_what_bounds_them() {
    let mut report = frozen();
    report["plugins"][0]["a0"]["loads_on"] = json!({
        "summary": "1.12 to 2.6",
        "releases": ["1.12", "2.6"],
        "bounds": [{"excludes": "1.11", "reason": "it imports `x`", "path": "hooks.py", "line": 3}],
    });
    report["plugins"][0]["target"]["stand_in"] = json!(true);
    with_report(&report)
        .a0kit("report convert report.json -v")
        .says("loads on A0 1.12 to 2.6\n    not on A0 1.11: it imports `x` (hooks.py:3)")
        .says("(on the stand-in, not a real A0)\n");
}

#[test]
fn github() {
    insta::assert_snapshot!(render("github").stdout);
    convert(&frozen(), "github").says("/ default / verify-installed: pass").says("::endgroup::");
}

#[test]
fn markdown() {
    insta::assert_snapshot!(normalise(&render("markdown").stdout));
}

#[test]
fn junit() {
    let junit = quick_junit::Report::deserialize_from_str(&render("junit").stdout).unwrap();
    assert_eq!((junit.tests, junit.failures, junit.errors), (5, 1, 1));
    let test =
        |name| junit.test_suites[0].test_cases.iter().find(|it| it.name.as_str() == name).unwrap();
    let TestCaseStatus::NonSuccess { description, .. } = &test("house/draft").status else {
        panic!()
    };
    assert!(
        description.as_ref().unwrap().starts_with("error: README.md:3:5: the README says DRAFT")
    );
    assert!(matches!(test("house/todo").status, TestCaseStatus::Skipped { .. }));
    assert!(test("loud/floods").system_out.as_ref().unwrap().contains("only a warning: unsure"));
}

#[test]
fn sarif() {
    let log = render("sarif").json();
    let run = &log["runs"][0];
    assert_eq!([&log["version"], &run["tool"]["driver"]["name"]], ["2.1.0", "a0kit"]);
    let (rules, results) =
        (run["tool"]["driver"]["rules"].as_array().unwrap(), run["results"].as_array().unwrap());
    assert_eq!(Vec::from_iter(results.iter().map(|it| &it["level"])), ["error", "warning"]);
    for result in results {
        assert_eq!(rules.iter().filter(|rule| rule["id"] == result["ruleId"]).count(), 1);
        assert!(result["message"]["text"].is_string());
        assert!(result["locations"][0]["physicalLocation"]["region"]["startLine"].is_u64());
        assert!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].is_string());
    }
    assert!(rules.iter().all(|rule| rule["fullDescription"]["text"].as_str() > Some("")));
    let region = json!({"startLine": 3, "startColumn": 5, "endColumn": 10});
    assert_eq!(results[0]["locations"][0]["physicalLocation"]["region"], region);
    assert!(!log.to_string().contains("not yet written"), "a waived finding is in the log");
    let invocation = &run["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert_eq!(
        invocation["toolExecutionNotifications"][0]["associatedRule"]["id"],
        "broken/gives-up"
    );
    assert_eq!(invocation["toolConfigurationNotifications"][0]["level"], "warning");
}

#[test]
fn the_exit_code_is_the_same_in_every_format_and_with_no_reader() {
    let plugin = mixed();
    for (flags, exit) in [
        ("--bundle house.zip --only house/todo", 0),
        ("--bundle house.zip", 1),
        ("--bundle house.zip . absent", 2),
        ("--bundle faulty.zip --only broken/gives-up", 3),
    ] {
        let report = plugin.a0kit(&format!("check {flags} --format json")).json();
        for format in FORMATS {
            convert(&report, format).exits(exit);
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let mut command = plugin.command(&format!("check {flags} --format {format}"));
            assert_eq!(Output::of(command.stdout(Stdio::from(writer))).exits(exit).stderr, "");
        }
    }
}

#[test]
fn output_that_is_lost_is_no_pass() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = Output::of(
        Sandbox::plugin().command("check --only manifest/name --format json").stdout(full),
    );
    output.exits(3).says("cannot write to standard output");
}

#[test]
fn a_pipe_or_a_descriptor_gets_the_output_and_is_not_replaced() {
    let plugin = Sandbox::plugin();
    plugin.write("report.json", plugin.a0kit("check --only manifest --format json").stdout);
    let convert =
        format!("'{}' report convert report.json --format junit -o", env!("CARGO_BIN_EXE_a0kit"));
    plugin.sh(&format!(
        "{convert} plain; mkfifo pipe; exec 3<>pipe 4>redirected
         {convert} pipe; test -p pipe; head -c $(wc -c <plain) <&3 | cmp - plain
         {convert} /dev/fd/4; cmp redirected plain"
    ));
}
