//! `a0kit check`: verdicts, profiles and the selection of rules.

use serde_json::json;

use crate::support::{MANIFEST, Output, Sandbox, transcript};

#[test]
fn a_sound_plugin_passes_with_every_selected_rule_in_its_report() {
    let plugin = Sandbox::plugin();
    let report = plugin.a0kit("check --format json").exits(0).json();
    assert_eq!((&report["format"], &report["verdict"]), (&json!(1), &json!("pass")));
    assert_eq!(report["bundles"][0]["name"], "builtin");
    assert_eq!(report["plugins"][0]["name"], "demo");

    let catalogue = plugin.a0kit("rules --format json").exits(0).json();
    let rules = catalogue["rules"].as_array().unwrap().iter();
    let on = rules.filter(|rule| rule["stage"] == "check" && rule["level"] != "off");
    let mut selected: Vec<_> = on.map(|rule| rule["id"].to_string()).collect();
    let results = report["plugins"][0]["results"].as_array().unwrap().iter();
    let mut reported: Vec<_> = results.map(|result| result["rule"].to_string()).collect();
    selected.sort();
    reported.sort();
    assert_eq!(reported, selected);
}

#[test]
fn a_finding_has_its_place_however_the_file_was_saved() {
    let clean = MANIFEST.replace("1.0.0", "1.0");
    for saved in [clean.clone(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
        let output =
            Sandbox::plugin().with("plugin.yaml", saved).a0kit("check --format json").exits(1);
        assert_eq!(output.rules_that("fail"), ["manifest/invalid"]);
        let finding = &output.result("manifest/invalid")["findings"][0];
        let place = ["path", "line", "column"].map(|key| finding[key].clone());
        assert_eq!(place, [json!("plugin.yaml"), json!(4), json!(10)]);
        assert_eq!(finding["excerpt"]["text"], "version: 1.0");
    }
}

#[test]
fn a_rule_that_fails_and_then_lacks_its_input_has_not_broken() {
    let plugin = Sandbox::plugin().with("requirements.txt", b"caf\xe9\n");
    let output = plugin.a0kit("check --profile strict --only python").exits(1).says("is not UTF-8");
    assert!(!output.stdout.contains("broke"), "{}", output.stdout);
}

#[test]
fn the_profile_sets_the_level() {
    let plugin = Sandbox::plugin().with("plugin.yaml", "name: demo\n");
    for (profile, status, exit) in
        [("plugin", "warn", 0), ("hub", "warn", 0), ("devkit", "fail", 1), ("STRICT", "fail", 1)]
    {
        let args = format!("check --only manifest/incomplete --profile {profile} --format json");
        assert_eq!(plugin.a0kit(&args).exits(exit).result("manifest/incomplete")["status"], status);
    }
}

#[test]
fn an_empty_selection_is_no_pass() {
    let plugin = Sandbox::plugin();
    let only = |rules| plugin.a0kit(&format!("check --only {rules}")).exits(2);
    insta::assert_snapshot!(transcript(["manifest/nmae", "readme/skeleton", "residue"].map(only)));
    Sandbox::empty().a0kit("check --only python").exits(3).says("every selected rule was skipped");
}

#[test]
fn a_folder_without_a_plugin_fails_one_rule() {
    let output = Sandbox::empty().a0kit("check --format json").exits(1);
    assert_eq!(output.rules_that("fail"), ["manifest/missing"]);
    assert!(output.result("manifest/name")["reason"].is_string());
}

#[test]
fn each_of_many_paths_gets_its_own_verdict() {
    let fleet = Sandbox::empty()
        .with("sound/plugin.yaml", MANIFEST)
        .with("faulty/plugin.yaml", "name: Not A Name\n")
        .with("misconfigured/a0kit.yml", "profile: [\n");
    let verdicts = |output: Output| {
        let plugins = output.json()["plugins"].take();
        plugins
            .as_array()
            .unwrap()
            .iter()
            .map(|plugin| plugin["verdict"].clone())
            .collect::<Vec<_>>()
    };
    let check = |paths| fleet.a0kit(&format!("check --only manifest --format json {paths}"));
    assert_eq!(verdicts(check("sound faulty").exits(1)), ["pass", "fail"]);
    assert_eq!(verdicts(check("misconfigured absent sound").exits(2)), ["error", "error", "pass"]);
    check("absent").exits(2).says("cannot open `absent`");
}

#[test]
fn explain_shows_a_manual_and_suggests_a_name() {
    let anywhere = Sandbox::empty();
    insta::assert_snapshot!(transcript([
        anywhere.a0kit("explain manifest/name").exits(0),
        anywhere.a0kit("explain manifest/nam").exits(2),
    ]));
}

#[test]
fn every_bundled_rule_has_a_manual() {
    let catalogue = Sandbox::empty().a0kit("rules --format json").exits(0).json();
    for rule in catalogue["rules"].as_array().unwrap() {
        assert_ne!(rule["explanation"], "", "{}", rule["id"]);
        assert_ne!(rule["bad_example"], json!({}), "{}", rule["id"]);
        assert_ne!(rule["good_example"], json!({}), "{}", rule["id"]);
    }
}

#[test]
fn a_secret_is_masked_in_the_excerpts_of_other_rules_too() {
    let secret = format!("sk-proj-{}", "Zx9Qw4Er7Ty1Ui3Op5As".repeat(2));
    let plugin = Sandbox::plugin().with("tools/ask.py", format!("key = \"{secret}\"; def (\n"));
    for format in ["human", "json", "sarif", "junit", "github", "markdown", "html"] {
        let output =
            plugin.a0kit(&format!("check --format {format}")).exits(1).says("python/syntax");
        assert!(!output.stdout.contains(&secret[12..30]), "{format} shows it:\n{}", output.stdout);
    }
}

#[test]
fn a_secret_past_the_limit_of_findings_is_not_quoted_either() {
    let [first, second] = ["Zx9Qw4Er7Ty1Ui3Op5As", "Lk8Jh6Gf4Ds2Aq1Wm7Nb"].map(|it| it.repeat(2));
    let output = Sandbox::plugin()
        .with("a0kit.yml", "limits: { findings: 1 }\n")
        .with("tools/ask.py", format!("keys = [\"sk-proj-{first}\", \"sk-proj-{second}\"]\n"))
        .a0kit("check --format json");
    assert_eq!(output.result("layout/secret")["omitted"]["count"], 1);
    assert!(!output.stdout.contains(&second[..20]), "{}", output.stdout);
}

#[test]
fn a_closed_standard_output_keeps_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Output::of(Sandbox::empty().command("check").stdout(writer)).exits(1);
    assert_eq!(output.stderr, "");
}
