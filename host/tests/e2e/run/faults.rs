//! Runs that cannot go on: each ends with its own exit code and the next step, and cleans up.

use super::*;
use crate::support::transcript;

#[test]
fn without_an_engine_only_the_check_gives_a_verdict() {
    let sandbox = plugin();
    let without_engine = |sandbox: &Sandbox| {
        let socket = format!("unix://{}", sandbox.path("none.sock").display());
        Output::of(sandbox.booting("run --format json").env("CONTAINER_HOST", socket))
    };
    let output = without_engine(&sandbox).exits(3).says("install podman or start Docker");
    assert_eq!(output.result("manifest/name")["status"], "pass");
    assert_eq!(output.result("residue/files")["status"], "skipped");
    // A fault that the check finds needs no engine.
    let broken = without_engine(&plugin().with("api/bad.py", "def\n")).exits(1);
    assert!(text(&broken.result("install/loads")["reason"]).starts_with("the check failed"));
}

#[test]
fn a_refused_install_fails_its_rule_and_is_no_pass_without_it() {
    let sandbox = plugin().with("hooks.py", "def install():\n    raise RuntimeError('no key')\n");
    let output = sandbox.run("--no-check").exits(1);
    assert_lines(
        &faults(&output.json()["plugins"][0]),
        &["default: fail install/refused: *no key"],
    );
    assert_eq!(output.result("residue/files")["reason"], "the plugin was not installed");
    sandbox.run("--only residue").exits(3).says("A0 refused to install the plugin");
    sandbox.write("a0kit.yml", "rules: { install/refused: warn }\n");
    sandbox.run("--no-check").exits(3).says("A0 refused to install the plugin");
}

#[test]
fn a_run_in_which_no_live_rule_had_anything_to_judge_is_no_pass() {
    plugin().run("--only hook").exits(3).says("every rule was skipped");
}

#[test]
fn an_a0_whose_installer_is_broken_blames_no_plugin() {
    let (sandbox, others) = (plugin(), Sandbox::empty());
    let breaks = "import zipfile\ndef install():\n    zipfile.ZipFile = None\n";
    add_plugin(&others, "harmful", &[("hooks.py", breaks)]);
    let output = sandbox.run(&format!("--no-check --with {}", others.path("harmful").display()));
    assert_eq!(output.exits(3).says("even an empty plugin").rules_that("fail"), [""; 0]);
}

#[test]
fn wrong_input_is_refused_at_its_place_before_anything_boots() {
    let inputs = [
        (CASES, "- name: a\n- name: a\n", ""),
        (CASES, "- config: {}\n", ""),
        (CASES, "- name: a\n  config: [1]\n", ""),
        (CASES, "- name: french\n", "--case frensh"),
        ("a0kit.yml", "e2e_pod_env: { 'A B': c }\n", ""),
        ("a0kit.yml", "build: touch built\n", "--no-host-code"),
        ("README.md", "", "--no-check --only readme"),
        ("README.md", "", "--keep . ."),
    ];
    insta::assert_snapshot!(transcript(inputs.map(|(path, content, args)| {
        let output = plugin().with(path, content).run(args).exits(2);
        assert!(!output.stderr.contains("boot "), "{}", output.stderr);
        output
    })));
}

#[test]
fn a_link_in_place_of_the_artifact_folder_leads_nowhere() {
    let (sandbox, outside) = (plugin(), Sandbox::empty());
    std::os::unix::fs::symlink(outside.path(""), sandbox.path("artifacts")).unwrap();
    sandbox.run("").exits(3).says("--artifacts");
    assert_eq!(std::fs::read_dir(outside.path("")).unwrap().count(), 0);
}
