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
    let report = output
        .says("_memory: it did not pass in a shared A0")
        .says("`agent.Agent` has changed")
        .json();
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
