//! `a0kit.yml` and `.devkit.yml`, as people write and save them.

use serde_json::{Value, json};

use crate::support::{MANIFEST, Sandbox, transcript};

fn plugin_report(plugin: &Sandbox) -> Value {
    plugin.a0kit("check --only manifest --format json").json()["plugins"][0].take()
}

#[test]
fn a_devkit_file_implies_its_profile_and_yields_to_a0kit_yml() {
    let plugin = Sandbox::plugin().with(".devkit.yml", "display_name: Old\ndevkit_major: 2\n");
    assert_eq!(plugin_report(&plugin)["profile"], "devkit");
    plugin.write("a0kit.yml", "profile: hub\ndisplay_name: New\n");
    let config = json!({ "profile": "hub", "display_name": "New", "devkit_major": 2 });
    assert_eq!(plugin_report(&plugin)["inputs"]["config"], config);
}

#[test]
fn values_are_read_as_yaml() {
    let text = "plugin_dir: src  # note\ndisplay_name: 'Demo'\nbuild: echo \"hi\" && make\n";
    let plugin = Sandbox::empty().with("src/plugin.yaml", MANIFEST).with(".devkit.yml", text);
    let report = plugin_report(&plugin);
    assert_eq!(report["name"], "demo");
    assert_eq!(report["inputs"]["config"]["display_name"], "Demo");
    assert_eq!(report["inputs"]["config"]["build"], "echo \"hi\" && make");
}

#[test]
fn saved_forms_and_letter_case_do_not_matter() {
    let text = "\u{feff}profile: Hub\r\nrules:\r\n  Manifest/Incomplete: OFF\r\n";
    for name in ["a0kit.yml", "a0kit.yaml", "A0KIT.YML"] {
        let output =
            Sandbox::plugin().with(name, text).a0kit("check --only manifest --format json");
        assert_eq!(output.json()["plugins"][0]["profile"], "hub");
        assert!(!output.stdout.contains("\"rule\": \"manifest/incomplete\""));
    }
}

#[test]
fn a_file_that_says_nothing_is_no_error() {
    for text in ["", "\n\n", "# later\n", "---\n", "rules:\nwaivers:\nprofile:\nlimits:\n"] {
        Sandbox::plugin().with("a0kit.yml", text).a0kit("check --only manifest").exits(0);
    }
}

#[test]
fn environment_values_stay_out_of_the_report_in_both_forms() {
    for text in ["e2e_pod_env: A=hunter2 B='x y'\n", "e2e_pod_env:\n  A: hunter2\n  B: 1\n"] {
        let report = plugin_report(&Sandbox::plugin().with("a0kit.yml", text));
        assert_eq!(report["inputs"]["config"]["e2e_pod_env"], json!({ "A": "***", "B": "***" }));
    }
}

#[test]
fn an_unknown_key_or_rule_is_a_warning_with_a_suggestion() {
    let text = "profil: hub\nlimits:\n  fils: 3\nrules:\n  manifest/nmae: warn\n";
    let report = plugin_report(&Sandbox::plugin().with("a0kit.yml", text));
    assert_eq!(report["verdict"], "pass");
    let warnings = report["warnings"].as_array().unwrap().iter();
    let warnings: Vec<_> = warnings.map(|it| format!("{} {}", it["line"], it["help"])).collect();
    let expected = [(1, "profile"), (3, "files"), (5, "manifest/name")];
    assert_eq!(warnings, expected.map(|(line, name)| format!("{line} \"did you mean `{name}`?\"")));
}

#[test]
fn a_rule_setting_wins_over_its_family() {
    let text = "rules:\n  manifest/incomplete: { level: error }\n  manifest: warn\n";
    let plugin = Sandbox::plugin().with("plugin.yaml", "name: No Name\n").with("a0kit.yml", text);
    let output = plugin.a0kit("check --only manifest --format json").exits(1);
    assert_eq!(output.rules_that("fail"), ["manifest/incomplete"]);
    assert_eq!(output.rules_that("warn"), ["manifest/name"]);
}

#[test]
fn a_wrong_setting_is_shown_in_its_file() {
    let bomb: String =
        (1..12).map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9))).collect();
    let files: [Vec<u8>; 13] = [
        "\nprofile: fussy\n".into(),
        "rules:\n  manifest: loud\n".into(),
        "profile: hub\nprofile: hub\n".into(),
        "rules:\n\tmanifest: warn\n".into(),
        "limits:\n  files: 5k\n".into(),
        "- profile\n".into(),
        "waivers:\n  - rule: readme\n".into(),
        "waivers:\n  - { rule: readme, reason: ' ' }\n".into(),
        "keeps:\n  - reason: because\n".into(),
        "plugin_dir: ../other\n".into(),
        b"#\ndisplay_name: Caf\xe9\n".into(),
        format!("depends_on: {}", "[".repeat(100_000)).into(),
        format!("k0: &k0 x\n{bomb}").into(),
    ];
    let check = |text| Sandbox::plugin().with("a0kit.yml", text).capped("check").exits(2);
    insta::assert_snapshot!(transcript(files.map(check)));
}

#[test]
fn the_size_and_depth_of_a_yaml_file_are_limited() {
    let check =
        |text: String| Sandbox::plugin().with("a0kit.yml", text).capped("check --only manifest");
    check("\n".repeat(1 << 20)).exits(0);
    check("\n".repeat((1 << 20) + 1)).exits(2).says("limit of 1048576 bytes");
    let nested = |depth| format!("depends_on: {}{}\n", "[".repeat(depth), "]".repeat(depth));
    check(nested(127)).exits(0);
    check(nested(128)).exits(2).says("limit of 128 levels").says("limits.yaml_depth");
}

#[test]
fn a_configuration_that_is_no_plain_file_is_refused() {
    let outside = Sandbox::empty().with("private.yml", "profile: not for the report\n");
    let link = format!("ln -s {} a0kit.yml", outside.path("private.yml").display());
    for make in ["mkfifo a0kit.yml", "mkdir a0kit.yml", &link] {
        let plugin = Sandbox::plugin();
        plugin.sh(make);
        let output = plugin.a0kit("check").exits(2).says("cannot read `a0kit.yml`");
        assert!(!output.stderr.contains("not for the report"));
    }
}

#[test]
fn wrong_options_are_the_configurations_fault() {
    let text = "rules:\n  readme/skeleton:\n    level: warn\n    options: { headings: 3 }\n";
    let output = Sandbox::plugin().with("a0kit.yml", text).a0kit("check").exits(2);
    output.says("a0kit.yml:4:").says("a0kit explain readme/skeleton");
}
