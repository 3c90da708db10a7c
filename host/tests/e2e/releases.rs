//! Judging against a release or a checkout of A0, and the range of releases that a plugin fits.

use crate::support::{Sandbox, checkout};

/// A module that the newest known release has and the oldest lacks, with the first that has it.
fn later_module() -> (String, String) {
    let table = std::fs::read_to_string(checkout("policies/facts.tsv")).unwrap();
    let releases: Vec<_> = table.lines().next().unwrap().split('\t').skip(1).collect();
    let since_the_third = {
        let (count, whole) = (releases.len(), (releases.len() - 1) / 4);
        format!("\tmodule\t{:x}{}c", (1 << (count - 4 * whole)) - 1, "f".repeat(whole - 1))
    };
    let mut rows = table
        .lines()
        .filter(|row| row.starts_with("symbol\thelpers.") && row.ends_with(&since_the_third));
    (rows.next().unwrap().split('\t').nth(1).unwrap().into(), releases[2].into())
}

#[test]
fn the_range_names_what_sets_its_bound() {
    let (module, since) = later_module();
    let plugin = Sandbox::plugin().with("hooks.py", format!("\nimport {module}\n"));
    let output = plugin.a0kit("check --format json").exits(0);
    assert_eq!(output.result("python/unresolved-import")["status"], "pass");
    let range = &output.json()["plugins"][0]["a0"]["loads_on"];
    assert_eq!(range["releases"][0], since);
    assert_eq!(
        format!("{} {}", range["bounds"][0]["path"], range["bounds"][0]["line"]),
        "\"hooks.py\" 2"
    );
    plugin.a0kit("check").says(&format!("{since} to "));

    let old = plugin.a0kit("check --a0-version 1.7 --format json").exits(1);
    assert_eq!(old.result("python/unresolved-import")["status"], "fail");
    let narrowed = plugin.a0kit("check --only manifest --format json").json();
    assert!(narrowed["plugins"][0]["a0"]["loads_on"].is_null());
}

#[test]
fn a_newer_release_than_the_bundle_knows_explains_an_unknown_name() {
    let plugin = Sandbox::plugin().with("hooks.py", "from helpers import of_the_future\n");
    plugin.a0kit("check").exits(0).says("name yours with `--a0-version`");
    plugin.a0kit("check --a0-version 2.6").exits(1);
    plugin.a0kit("check --a0-version v99.0").exits(0).says("of_the_future");
    let strictly = "check --a0-version v99.0 --only python/unresolved-import --profile strict";
    plugin.a0kit(strictly).exits(1);
    plugin.a0kit("check --a0-version 0.9").exits(2).says("older than any known release");
    plugin.a0kit("check --a0-version newest").exits(2).says("the rules know 1.7");
}

#[test]
fn the_configuration_names_the_target_unless_a_flag_does() {
    let plugin = Sandbox::plugin().with("hooks.py", "from helpers import of_the_future\n");
    plugin.write("a0kit.yml", "a0_version: 1.10\n");
    plugin.a0kit("check").exits(1).says("against A0 1.10");
    plugin.a0kit("check --a0-version 99.0").exits(0);
    plugin.write("a0kit.yml", "\na0_version: newest\n");
    plugin.a0kit("check").exits(2).says("a0kit.yml:2").says("the rules know 1.7");
}

#[test]
fn the_manifests_range_is_compared_with_the_releases_that_the_plugin_loads_on() {
    let (module, since) = later_module();
    let declaring = |range: &str| {
        let manifest = format!("{}a0_version: \"{range}\"\n", crate::support::MANIFEST);
        let plugin = Sandbox::plugin().with("hooks.py", format!("import {module}\n"));
        plugin.with("plugin.yaml", manifest).a0kit("check --format json").exits(0)
    };
    assert_eq!(declaring(&format!(">={since}")).result("manifest/a0-version")["status"], "pass");
    let too_wide = declaring(">=1.7").says(&format!("`hooks.py` imports `{module}`"));
    assert_eq!(too_wide.result("manifest/a0-version")["status"], "warn");
}

#[test]
fn a_lock_on_bundle_1_keeps_its_verdicts() {
    let locked = |import: &str| {
        let plugin = Sandbox::plugin().with("hooks.py", format!("from helpers import {import}\n"));
        plugin.with_copy("host/tests/frozen/lock-1.0.1.json", "a0kit.lock").a0kit("check")
    };
    locked("of_the_future").exits(1);
    locked("whisper").exits(0);
}

#[test]
fn a_fork_is_read_from_its_source() {
    let sandbox = Sandbox::empty()
        .with("plugin/plugin.yaml", crate::support::MANIFEST)
        .with("plugin/hooks.py", "from helpers.forked import seam\n");
    sandbox.sh(&format!("cp -r {} fork", checkout("tests/stand-in/a0").display()));
    let check = || sandbox.a0kit("check plugin --only python/unresolved-import --a0-source fork");
    check().exits(1);
    sandbox.write("fork/helpers/forked.py", "def seam(): ...\n");
    check().exits(0);
    sandbox.a0kit("facts 3.0=fork").exits(0).says("release\t3.0\n").says("helpers.forked");
    sandbox
        .a0kit("check plugin --a0-source plugin")
        .exits(2)
        .says("root of an Agent Zero checkout");
}
