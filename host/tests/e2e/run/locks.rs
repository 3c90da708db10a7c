//! What a lock holds a run to: its image and its grants.

use super::*;
use crate::support::a0::stand_in;

#[test]
fn a_pinned_image_is_used_and_no_other_under_its_name() {
    let sandbox = plugin();
    let name = format!("localhost/a0kit-pinned:{}", std::process::id());
    sandbox.sh(&format!("podman tag {} {name}", stand_in()));
    sandbox.a0kit(&format!("bundle pin --image {name} --pull never --engine podman")).exits(0);
    let locked = |flags: &str| {
        let run = format!(
            "run --only install/files --locked --offline --pull never --engine podman {flags}"
        );
        Output::of(sandbox.command(&run).env_remove("A0_IMAGE"))
    };
    locked("").exits(0).says(&name);

    sandbox.write("a0kit.yml", "a0_image: localhost/another\n");
    locked("").exits(2).says("pins another image than `a0_image`");
    sandbox.write("a0kit.yml", "");

    // podman 5 finds a digest only while some tag of that repository has it.
    sandbox
        .sh(&format!("podman tag {name} {name}-old; tar -c plugin.yaml | podman import - {name}"));
    let (by_lock, by_flag) = (locked(""), locked(&format!("--image {name}")));
    sandbox.sh(&format!("podman rmi {name} {name}-old"));
    by_lock.exits(0).says("on the stand-in");
    by_flag.exits(2).says("is not the image that the lock pins");
}

#[test]
fn a_pinned_bundle_gets_the_grants_in_the_lock_and_no_more() {
    let sandbox = plugin().with_bundle("probe.zip", "probe 1.0.0", "live-probe");
    sandbox.write(CASES, "- name: tries\n");
    sandbox.a0kit("bundle pin probe.zip --grant http,artifacts,plugin,snapshots").exits(0);
    let mut refused = faults(&sandbox.run("--only probe").exits(0).json()["plugins"][0]);
    refused.retain(|line| line.contains("NotGranted"));
    assert_lines(&refused, &["*NotGranted(\"exec\"))"]);
}

#[test]
fn a_lock_on_the_released_bundle_runs_its_rules_and_its_steps() {
    let feature = "Feature: Page\n  Scenario: It greets\n    Then I see \"Hello from Demo\"\n";
    let output = Sandbox::plugin()
        .with_copy("host/tests/frozen/lock-1.0.1.json", "a0kit.lock")
        .with("a0kit.yml", "browser: { wait_seconds: 5 }\n")
        .with("tests/e2e/features/page.feature", feature)
        .with(HOOK, "podman exec $A0_CONTAINER test ! -e /.a0kit/a0kit_monitor/tracer")
        .run_in_full("--locked")
        .exits(0);
    assert_eq!(output.json()["bundles"][0]["version"], "1.0.1");
    for rule in [
        "install/page-errors",
        "hook/verify-installed",
        "behaviour/scenario",
        "behaviour/fake-green",
    ] {
        assert_eq!(output.result(rule)["status"], "pass", "{rule}");
    }
}
