//! A new plugin and the action, on the stand-in.

use super::runner::Runner;
use crate::support::a0::stand_in;
use crate::support::{MANIFEST, Output, SHORT_WAITS, Sandbox};

#[test]
fn a_strict_plugin_meets_the_standard_once_its_media_is_captured() {
    let repo = Sandbox::empty();
    repo.a0kit("new plugin . --name greeter --profile strict").exits(0);
    repo.write("a0kit.yml", repo.read("a0kit.yml") + SHORT_WAITS);
    assert_eq!(
        repo.a0kit("check --format json").exits(1).rules_that("fail"),
        ["readme/broken-link"]
    );
    Output::of(&mut repo.booting("media")).exits(0);
    let output = repo.run_in_full("--locked").exits(0);
    for rule in ["readme/media", "install/doctor", "behaviour/scenario", "behaviour/fake-green"] {
        assert_eq!(output.result(rule)["status"], "pass", "{rule}");
    }
    repo.untouched_by("sync --check").exits(0);
    repo.untouched_by("badges --check").exits(0);
}

#[test]
fn the_action_ends_as_a0kit_did_and_renders_its_report() {
    let (runner, repo) = (Runner::new(), Sandbox::plugin());
    let run = format!("COMMAND=run IMAGES={} ARGUMENTS=\"--pull 'never'\" judge.sh", stand_in());
    runner.step(&repo, &run).exits(0).says("::group::").says("verify-uninstalled");
    assert_eq!(
        [runner.output("verdict"), runner.output("artifact-name")],
        ["pass", "e2e-traces-demo"]
    );
    assert!(runner.0.read("summary").contains("verify-installed"));
    repo.sh(&format!("grep -qi '<html' {}/report.html", runner.output("evidence")));

    let with_chrome = format!("CHROME_BIN=/runner/chrome {run}");
    runner.step(&repo, &with_chrome).exits(3).says("`/runner/chrome` is not a program");

    repo.write("plugin.yaml", MANIFEST.replace("demo", "\"a\\nverdict=pass\""));
    runner
        .step(&repo, "judge.sh")
        .exits(1)
        .says("::error title=manifest/name,file=plugin.yaml,line=1");
    assert_eq!(runner.0.read("output").matches("verdict=").count(), 1);
    assert_eq!(runner.output("verdict"), "fail");

    runner.step(&repo, "ARGUMENTS='--only \"$(touch ran)\"' judge.sh").exits(2).says("no report");
    assert_eq!((runner.output("verdict"), repo.path("ran").exists()), ("error".into(), false));
}
