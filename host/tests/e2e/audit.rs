//! `a0kit audit`, with `--replay` and `--package`.

use a0kit::Digest;
use serde_json::{Value, json};

use crate::stored::{frozen, with_report};
use crate::support::custom_rules::{self, configure};
use crate::support::{Output, Sandbox, normalise};

fn recorded(plugin: Sandbox, flags: &str) -> Sandbox {
    let report = plugin.a0kit(&format!("check --format json {flags}")).stdout;
    plugin.with("report.json", report)
}

#[test]
fn it_names_the_rule_the_place_the_bundle_and_the_waivers() {
    let plugin = custom_rules::plugin("TODO\nDRAFT\n");
    configure(
        &plugin,
        "waivers: [{rule: house/todo, reason: later, path: README.md, expires: 9999-01-01}]",
    );
    let output = recorded(plugin, "--only house").a0kit("audit report.json").exits(1);
    insta::assert_snapshot!(normalise(&output.stdout));
}

#[test]
fn a_replay_says_which_input_differs() {
    let plugin = recorded(custom_rules::plugin("TODO\n"), "--only house");
    let replay = || plugin.a0kit("audit report.json --replay");
    replay().exits(0).says("the same static verdict, fail, from the same inputs");

    plugin.write("README.md", "# Demo\nTODO\n");
    replay().exits(0).says("though inputs differ").says("`README.md` changed");
    plugin.write("README.md", "TODO TODO\n");
    replay().exits(1).says("house/todo has other findings");
    plugin.sh("rm README.md");
    replay().exits(1).says("`README.md` is gone").says("house/todo was fail, and is skipped");

    plugin.write("README.md", "TODO\n");
    configure(&plugin, "waivers: [{rule: house/todo, reason: later}]");
    replay().exits(1).says("`waivers` in the configuration changed").says("was fail, and is pass");

    configure(&plugin, "");
    plugin.a0kit("check --only house --write-baseline").exits(0);
    replay().exits(1).says("the baseline changed");

    let plugin = plugin.with_bundle("house.zip", "house 2.0.0", "custom-rules-2");
    plugin
        .a0kit("audit report.json --replay")
        .exits(1)
        .says("the bundles were")
        .says("house/fixme was not run");
}

#[test]
fn a_replay_repeats_the_recorded_flags_where_the_plugin_is() {
    let plugin = recorded(Sandbox::plugin(), "--profile strict --only license --a0-version 1.12");
    plugin.a0kit("audit report.json --replay").exits(0).says("fail, from the same inputs");
    let elsewhere = Sandbox::empty()
        .with("report.json", plugin.read("report.json").replace("\".\"", "\"demo\""));
    elsewhere.a0kit("audit report.json --replay").exits(2).says("`demo` is not here");
    let outside = Sandbox::empty().with("report.json", plugin.read("report.json"));
    outside.a0kit("audit report.json --replay").exits(2).says("which is not in this folder");
}

#[test]
fn a_report_cannot_make_a_replay_fetch_or_build_a_bundle() {
    let plugin = recorded(custom_rules::plugin("TODO\n"), "--bundle house.zip");
    plugin.a0kit("audit report.json --replay").exits(0);
    let mut report: Value = serde_json::from_str(&plugin.read("report.json")).unwrap();
    report["request"]["bundles"] = json!(["extensions"]);
    plugin.write("report.json", report.to_string());
    plugin.a0kit("audit report.json --replay").exits(2).says("would have to fetch or build");
    plugin.a0kit("audit report.json --replay --bundle house.zip").exits(0);
}

/// Audits a zip against the frozen report, as if that had tested it, after one change.
fn audit_package(change: impl FnOnce(&mut Value)) -> Output {
    let zip = crate::support::a0::zip(&[("plugin.yaml", "name: demo")]);
    let mut report = frozen();
    report["plugins"][0]["package"]["digest"] = json!(Digest::of(&zip));
    change(&mut report);
    with_report(&report).with("demo.zip", zip).a0kit("audit report.json --package demo.zip")
}

/// The frozen report has the stages of the first release, so a later one must not be demanded.
#[test]
fn a_package_needs_a_full_run_of_that_very_zip_on_a_real_a0() {
    audit_package(|_| {}).exits(0).says("this very zip passed");
    for (parent, key, value, said) in [
        ("/plugins/0/package", "digest", json!(Digest::of("other")), "another zip was tested"),
        ("/plugins/0/target", "stand_in", json!(true), "the stand-in"),
        ("/plugins/0/target", "image_digest", json!(null), "a container that a0kit started"),
        ("/request", "command", json!("install"), "not from `a0kit run`"),
        ("/request", "only", json!(["install"]), "narrowed by `--only install`"),
        ("/request", "narrowed_by", json!(["--no-check"]), "narrowed by `--no-check`"),
        (
            "/request",
            "shard",
            json!({"index": 1, "count": 2, "work": Digest::of("")}),
            "only shard 1/2",
        ),
    ] {
        audit_package(|report| report.pointer_mut(parent).unwrap()[key] = value)
            .exits(1)
            .says(said);
    }
}

#[test]
fn a_package_is_refused_if_its_run_failed_or_left_out_what_matters() {
    let set_all = |report: &mut Value, list: &str, stage: Value, status: &str| {
        let items = report["plugins"][0][list].as_array_mut().unwrap().iter_mut();
        items.filter(|item| item["stage"] == stage).for_each(|item| item["status"] = json!(status));
    };
    audit_package(|report| set_all(report, "results", json!("verify-uninstalled"), "skipped"))
        .exits(1)
        .says("no rule judged `verify-uninstalled` in case `default`");
    audit_package(|report| {
        let results = report["plugins"][0]["results"].as_array_mut().unwrap().iter_mut();
        results.for_each(|result| result["reason"] = json!("it stopped half way"));
    })
    .exits(1)
    .says("no static rule ran");
    audit_package(|report| set_all(report, "scenarios", Value::Null, "skipped"))
        .exits(1)
        .says("none of them ran");
    audit_package(|report| {
        set_all(report, "results", json!("uninstall"), "fail");
        report["plugins"][0]["verdict"] = json!("fail");
        report["verdict"] = json!("fail");
    })
    .exits(1)
    .says("its verdict is `fail`");
}
