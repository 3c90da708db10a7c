//! Fleets: their table, their shards, and `report merge`.

use serde_json::json;

use crate::stored::{frozen, with_report};
use crate::support::{MANIFEST, Sandbox, normalise, transcript};

const CHECK: &str = "check sound misnamed untitled --only manifest/name,manifest/incomplete";

fn fleet() -> Sandbox {
    Sandbox::empty()
        .with("sound/plugin.yaml", MANIFEST)
        .with("misnamed/plugin.yaml", MANIFEST.replace("demo", "My-Demo"))
        .with("untitled/plugin.yaml", MANIFEST.replace("title: Demo\n", ""))
}

fn save(fleet: &Sandbox, file: &str, command: &str) {
    fleet.write(file, fleet.a0kit(&format!("{command} --format json")).stdout);
}

#[test]
fn a_fleet_ends_in_a_table() {
    let output = fleet().a0kit(&format!("{CHECK} absent --a0-version 2.6")).exits(2);
    let (problems, table) = output.stdout.split_at(output.stdout.find("\nplugin ").unwrap());
    assert!(problems.contains("--> misnamed/plugin.yaml:1:7") && !problems.contains("== sound"));
    insta::assert_snapshot!(normalise(table));
}

#[test]
fn all_shards_merge_into_the_verdict_of_the_whole() {
    let fleet = fleet();
    (1..=4).for_each(|index| {
        save(&fleet, &format!("{index}.json"), &format!("{CHECK} --shard {index}/4"))
    });
    let merged = fleet.a0kit("report merge 4.json 2.json 1.json 3.json").exits(1).json();
    let plugins = merged["plugins"].as_array().unwrap().iter();
    let verdicts: Vec<_> =
        plugins.map(|it| format!("{} {}", it["path"], it["verdict"]).replace('"', "")).collect();
    assert_eq!(verdicts, ["misnamed fail", "sound pass", "untitled pass"]);
    assert_eq!(merged["bundles"].as_array().unwrap().len(), 1);
    assert!(merged["request"]["shard"].is_null());

    fleet.a0kit("report merge 1.json 2.json 3.json 4.json -o all.json --exit-zero").exits(0);
    fleet.a0kit("report convert all.json").exits(1).says("FAIL 3 plugins: 1 failed, 2 passed");
}

#[test]
fn a_shard_that_draws_no_plugin_passes() {
    assert_eq!(
        Sandbox::plugin().a0kit("check --shard 2/2 --format json").exits(0).json()["plugins"],
        serde_json::json!([])
    );
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_an_error() {
    let fleet = fleet();
    save(&fleet, "1.json", &format!("{CHECK} --shard 1/2"));
    save(&fleet, "2.json", &format!("{CHECK} --shard 2/2"));
    save(&fleet, "thirds.json", &format!("{CHECK} --shard 2/3"));
    save(&fleet, "list.json", &format!("{CHECK} other --shard 2/2"));
    save(&fleet, "flags.json", &format!("{CHECK} --profile hub --shard 2/2"));
    save(&fleet, "whole.json", CHECK);
    let merges = [
        "2.json",
        "thirds.json",
        "1.json 2.json 2.json",
        "1.json thirds.json",
        "1.json list.json",
        "1.json flags.json",
        "1.json whole.json",
        "whole.json whole.json",
    ];
    let merge =
        |files| fleet.a0kit(&format!("report merge {files} -o all.json --exit-zero")).exits(2);
    insta::assert_snapshot!(transcript(merges.map(merge)));
    assert!(!fleet.path("all.json").exists());
}

#[test]
fn each_image_has_one_column_even_if_a_run_never_booted_it() {
    let (mut old, mut unbooted) = (frozen(), frozen());
    old["plugins"][0]["target"] = json!({"image": "old", "release": "1.7"});
    unbooted["plugins"][0]["target"] = json!({"image": "old"});
    unbooted["plugins"][0]["path"] = json!("other");
    let folder = with_report(&frozen())
        .with("old.json", old.to_string())
        .with("other.json", unbooted.to_string());
    let output =
        folder.a0kit("report merge old.json report.json other.json --format human").exits(0);
    output
        .says("(3 problems as above)")
        .says("\nplugin  A0 1.7  A0 2.6  loads on")
        .says("\nother   pass    -  ");
}
