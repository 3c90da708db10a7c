//! The script of the workflow that follows A0's releases.

use serde_json::json;

use super::runner::Runner;
use crate::support::Sandbox;

#[test]
fn each_new_tag_of_a0_is_proposed_as_a_minor_release() {
    let runner = Runner::new();
    runner.answer("list", &[json!([])]);
    let repo = Sandbox::empty()
        .with_copy("tests/frozen/0.1.0/extractor.wasm", "policies/extractor.wasm")
        .with("policies/bundle.yml", "name: builtin\nversion: 2.9.1\n")
        .with("policies/facts.tsv", "release\t1.10\nfile\told\tfrozen\t1\n")
        .with("CHANGELOG.md", "# Changelog\n\n## Earlier\n");
    let set_up = "export A0KIT_BUILTIN=$RUNNER_TEMP/builtin.zip; a0=$RUNNER_TEMP/a0";
    let publish = "(unset A0KIT_BUILTIN; a0kit bundle pack policies -o $RUNNER_TEMP/builtin.zip)
        a0kit bundle embed $A0KIT_BUILTIN host/bundles/embedded.zip
        git init -q --bare $RUNNER_TEMP/origin; git init -qb main
        git remote add origin $RUNNER_TEMP/origin; git add -A; git commit -qm first
        git init -q $a0; cd $a0; touch new; git add -A; git commit -qm first
        for tag in v1.1 v1.9 v1.10 v1.11 v2.0 v3.0-preview; do git tag $tag; done";
    runner.step(&repo, &format!("{set_up}; {publish}")).exits(0);

    let propose = format!("{set_up}; propose-facts.sh file://$a0 facts");
    runner.step(&repo, &propose).exits(0);
    assert_eq!(runner.calls("--title Know A0 1.11, 2.0 in bundle 2.10.0").len(), 1);
    let pushed = |what: &str| runner.0.sh(&format!("git -C origin show {what}")).stdout;
    assert_eq!(
        pushed("facts:policies/facts.tsv"),
        "release\t1.10\t1.11\t2.0\nfile\tnew\tfrozen\t6\nfile\told\tfrozen\t1\n"
    );
    assert_eq!(
        pushed("facts:CHANGELOG.md"),
        "# Changelog\n\n## Built-in bundle 2.10.0\n\n- The rules know A0 1.11, 2.0.\n\n## Earlier\n"
    );
    assert!(pushed("--name-only facts").contains("host/bundles/embedded.zip"));

    runner.step(&repo, &propose).exits(0).says("knows every release");
    assert_eq!(runner.calls(""), [""; 0]);
}
