//! `a0kit audit` on the report of a live run.

use crate::support::custom_rules;

#[test]
fn a_live_run_is_waived_replayed_and_no_proof_on_the_stand_in() {
    let config = "\
waivers:
  - {rule: residue/files, path: /a0/usr/*.txt, reason: a note for the user}
  - {rule: residue/settings, reason: needed once}
";
    let plugin = super::plugin()
        .with("hooks.py", "def install():\n    open('/a0/usr/left.txt', 'w').close()\n")
        .with(".gitignore", "artifacts/\n*.zip\n")
        .with("a0kit.yml", config);
    let output = plugin.run_in_full("").exits(0);
    assert_eq!(output.rules_that("waived"), ["residue/files"]);
    assert_eq!(
        custom_rules::warnings(&output),
        ["the waiver for `residue/settings` is unused: it covers no finding"]
    );
    assert_eq!(crate::schemas::validate("report", &output.json()), Ok(()));

    plugin.a0kit("audit artifacts/report.json --replay").exits(0).says("from the same inputs");
    plugin.a0kit("package -o demo.zip").exits(0);
    let audit = plugin.a0kit("audit artifacts/report.json --package demo.zip").exits(1);
    let objections: Vec<_> =
        audit.stdout.lines().filter_map(|it| it.trim().strip_prefix("but ")).collect();
    assert_eq!(objections, ["it ran on the stand-in, not a real A0"]);
}
