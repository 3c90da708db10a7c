//! Many plugins in one run, and plugins that need others.

use super::*;
use crate::support::a0::stand_in;

#[test]
fn plugins_share_a_boot_and_no_fault_leaks_into_the_next() {
    let fleet = Sandbox::empty();
    let note = (HOOK, "echo $A0_CONTAINER >> ../containers\n");
    let litters = "def install():\n    open('/tmp/litter', 'w').close()\n";
    let poisons = "import agent\n\ndef install():\n    agent.Agent = None\n";
    add_plugin(&fleet, "litters", &[note, ("hooks.py", litters)]);
    add_plugin(
        &fleet,
        "sound",
        &[note, ("scripts/doctor.py", "import os\nassert not os.path.exists('/tmp/litter')\n")],
    );
    add_plugin(
        &fleet,
        "poisons",
        &[("hooks.py", poisons), ("a0kit.yml", "rules: { install/loads: off }\n")],
    );
    add_plugin(&fleet, "victim", &[note]);
    add_plugin(&fleet, "_memory", &[]);
    add_plugin(&fleet, "confused", &[(CASES, "name: not a list\n")]);

    let output = fleet.run("--no-check litters sound poisons victim _memory confused").exits(2);
    let report = output.says("`agent.Agent` has changed").json();
    let plugins = list(&report["plugins"]);
    let verdicts: Vec<_> = plugins.iter().map(|plugin| text(&plugin["verdict"])).collect();
    assert_eq!(verdicts, ["fail", "pass", "pass", "pass", "fail", "error"]);
    assert_lines(
        &faults(&plugins[4]),
        &["default: fail install/refused: *name of a built-in plugin*"],
    );
    let containers = fleet.read("containers");
    let [first, second, fresh] = containers.lines().collect::<Vec<_>>()[..] else {
        panic!("{containers}")
    };
    assert!(first == second && second != fresh, "{containers}");
    assert!(!container_exists(first) && !container_exists(fresh));
    assert!(fleet.path("artifacts/2-sound/a0.log").exists());
}

#[test]
fn only_a_failure_that_a_neighbour_could_cause_is_tried_again() {
    let fleet = Sandbox::empty();
    // No comparison looks into a function's defaults.
    let spoils = "import json\n\ndef install():\n    json.dumps.__kwdefaults__['indent'] = 2\n";
    add_plugin(&fleet, "spoils", &[("hooks.py", spoils)]);
    let relies = "import json\nassert json.dumps([1]) == '[1]'\n";
    add_plugin(&fleet, "victim", &[("tools/t.py", relies)]);
    add_plugin(&fleet, "lacks", &[("tools/t.py", "import not_installed\n")]);
    add_plugin(
        &fleet,
        "litters",
        &[("hooks.py", "def install():\n    open('/tmp/litter', 'w')\n")],
    );
    add_plugin(&fleet, "_memory", &[]);

    let output = fleet.run("--no-check spoils victim lacks litters _memory").exits(1);
    let retries = output.stderr.lines().filter(|line| line.contains("did not pass in a shared A0"));
    let retried: Vec<_> = retries.filter_map(|line| line.split(':').next()).collect();
    assert_eq!(retried, ["victim"], "{}", output.stderr);
    let report = output.json();
    let verdicts: Vec<_> = list(&report["plugins"]).iter().map(|it| text(&it["verdict"])).collect();
    assert_eq!(verdicts, ["pass", "pass", "fail", "fail", "fail"]);
}

#[test]
fn jobs_run_side_by_side_and_are_reported_in_order() {
    let fleet = Sandbox::empty();
    let meets = "echo $A0_CONTAINER >> ../containers\n\
                 until [ $(wc -l < ../containers) -gt 1 ]; do sleep 0.1; done\n";
    for name in ["one", "two", "three"] {
        add_plugin(&fleet, name, &[(HOOK, meets)]);
    }
    let report = fleet.run("--no-check one two three --jobs 2").exits(0).json();
    let names: Vec<_> = list(&report["plugins"]).iter().map(|it| text(&it["name"])).collect();
    assert_eq!(names, ["one", "two", "three"]);
    let containers = fleet.read("containers");
    let containers = std::collections::BTreeSet::from_iter(containers.lines());
    assert!(containers.len() == 2 && !containers.into_iter().any(container_exists));
    fleet.run("one two --jobs 2 --network host").exits(2).says("only one A0 can run at a time");
}

#[test]
fn a_shard_runs_its_plugins_on_each_image() {
    let fleet = Sandbox::empty();
    for name in ["one", "two"] {
        add_plugin(&fleet, name, &[]);
    }
    let report =
        fleet.run("--no-check two one --shard 2/2 --image localhost/a0kit-none").exits(3).json();
    let row =
        |it: &Value| [&it["name"], &it["target"]["image"], &it["verdict"]].map(text).join(" ");
    let rows: Vec<_> = list(&report["plugins"]).iter().map(row).collect();
    assert_eq!(rows, ["two localhost/a0kit-none error".into(), format!("two {} pass", stand_in())]);
    assert_eq!(report["request"]["shard"]["index"], 2);
}

#[test]
fn a_dependency_is_installed_first_and_is_no_residue() {
    let fleet = Sandbox::empty();
    let needs_base = ("tools/top.py", "from usr.plugins.base import shared\n");
    add_plugin(&fleet, "top", &[needs_base, ("a0kit.yml", "depends_on: [base, _memory]\n")]);
    add_plugin(
        &fleet,
        "base",
        &[("shared.py", ""), ("hooks.py", "def install():\n    open('/tmp/base', 'w')\n")],
    );
    fleet.run("--no-check top").exits(2).says("depends on `base`").says("--with PATH");
    fleet.a0kit("package base -o base.zip").exits(0);
    assert_eq!(
        fleet.run("--no-check top --with base.zip").exits(0).result("install/loads")["status"],
        "pass"
    );
}
