//! What `check` says about a clone of the repository.

use crate::support::Sandbox;

#[test]
fn a_needed_file_warns_until_git_tracks_it_and_fails_if_only_the_build_makes_it() {
    let import = "from usr.plugins.demo.helpers.core import X\n";
    let sandbox = Sandbox::plugin().with("api/a.py", import).with("helpers/core.py", "X = 1\n");
    let check = || sandbox.a0kit("check --only git-install");
    let passed =
        || sandbox.a0kit("check --only git-install --format json").rules_that("pass").len();
    assert_eq!(passed(), 2);
    sandbox.sh("git init -q; git add plugin.yaml api; touch .toggle-0");
    check().exits(0).says("this line needs `helpers/core.py`, which is not committed");
    sandbox.sh("git add helpers extensions");
    assert_eq!(passed(), 2);
    sandbox.sh("git add .toggle-0");
    check().exits(1).says("get the plugin switched off");
    sandbox.sh("git rm -qrf --cached helpers .toggle-0; echo helpers > .gitignore");
    sandbox.write("a0kit.yml", "build_outputs: [helpers]\n");
    check().exits(1).says("needs `helpers/core.py`, which comes from the build");
}
