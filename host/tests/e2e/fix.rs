//! `check --fix` and `--diff`.

use crate::support::Sandbox;

const SAVED: &str =
    "\u{feff}# mine\r\nname: demo\r\ntitle:   Demo\r\ndescription: d\r\nversion: 1.10 # soon 2\r\n";

#[test]
fn a_fix_changes_nothing_else_and_nothing_the_second_time() {
    let import = "import os\nfrom usr.plugins.demo_plugin.helpers import words  # keep\n";
    let plugin = Sandbox::plugin()
        .with("plugin.yaml", SAVED)
        .with("helpers/words.py", "")
        .with("execute.py", import);
    plugin.sh("chmod 755 execute.py");
    plugin.a0kit("check").exits(1);
    plugin.a0kit("check --fix").exits(0).says("fixed plugin.yaml").says("fixed execute.py");
    assert_eq!(plugin.read("plugin.yaml"), SAVED.replace("1.10", "\"1.10\""));
    assert_eq!(plugin.read("execute.py"), import.replace("demo_plugin", "demo"));
    plugin.sh("test -x execute.py");
    assert_eq!(plugin.a0kit("check --fix").exits(0).stderr, "");
}

#[test]
fn missing_headings_are_added_around_the_authors_text() {
    let text = "# Demo\r\n\r\nGreets the user.\r\n\r\n## Install\r\n\r\nMy own words.";
    let plugin = Sandbox::plugin().with("README.md", text);
    plugin.a0kit("check --profile strict --only readme/skeleton --fix").exits(0);
    let fixed = plugin.read("README.md");
    assert!(fixed.contains("## Install\r\n\r\nMy own words."), "{fixed}");
    assert_eq!(fixed.matches('\n').count(), fixed.matches("\r\n").count());
}

#[test]
fn the_diff_is_a_patch_that_does_the_same() {
    let plugin = Sandbox::plugin().with("plugin.yaml", SAVED);
    let patch = plugin.a0kit("check --diff").exits(1).stdout;
    assert_eq!(plugin.read("plugin.yaml"), SAVED);
    plugin.write("tests/fix.patch", patch);
    plugin.sh("git apply tests/fix.patch");
    assert_eq!(plugin.read("plugin.yaml"), SAVED.replace("1.10", "\"1.10\""));
    assert_eq!(plugin.a0kit("check --diff").exits(0).stdout, "");
}
