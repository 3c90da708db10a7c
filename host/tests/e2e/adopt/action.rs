//! The action's scripts in a fork, step by step as `action.yml` runs them.

use super::VERSION;
use super::runner::Runner;
use crate::support::{Output, Sandbox};

/// Cargo as it would end, with the a0kit that these tests have built.
const CARGO: &str = r#"#!/bin/bash
echo "cargo $* in $PWD" >>"$RUNNER_TEMP/calls"
mkdir -p "${!#}/release" && ln -s "$BUILT" "${!#}/release/a0kit"
"#;

/// A runner that has fetched the fork `me/kit`, and has no a0kit.
fn runner() -> Runner {
    let runner = Runner::new();
    runner.0.write("bin/cargo", CARGO);
    let fork = "chmod +x bin/cargo; cp bin/gh bin/rustup; mkdir -p me/kit action
        (cd $CHECKOUT; git ls-files -z | tar -c --null -T-) | tar -xC action
        git -C me/kit init -q; git -C me/kit commit -q --allow-empty -m first
        # GitHub refuses an action that has a link to nothing.
        test -z \"$(find action -xtype l)\"";
    runner.0.shell(fork).exits(0);
    runner
}

/// Runs `set-up.sh` for this commit or tag, and then `script` with the `PATH` that it made.
fn job(runner: &Runner, repo: &Sandbox, reference: &str, script: &str) -> Output {
    let built = env!("CARGO_BIN_EXE_a0kit");
    runner.step(
        repo,
        &format!(
            "export BUILT={built} GITHUB_PATH=$RUNNER_TEMP/path; : >$GITHUB_PATH
            PATH=$RUNNER_TEMP/bin:/usr/bin:/bin
            A0KIT_REPOSITORY=me/kit A0KIT_REF={reference} $RUNNER_TEMP/action/.github/scripts/set-up.sh
            PATH=$(paste -sd: $GITHUB_PATH):$PATH; source $GITHUB_OUTPUT
            {script}"
        ),
    )
}

#[test]
fn a_fork_without_a_release_builds_itself_once_and_gives_a_verdict() {
    let (runner, repo) = (runner(), Sandbox::plugin());
    let steps = "[ -z \"${missing-}\" ] || build-a0kit.sh $folder; judge.sh";
    job(&runner, &repo, &format!("v{VERSION}"), steps).exits(0).says("built from its source");
    assert_eq!([runner.output("missing"), runner.output("verdict")], ["true", "pass"]);
    let rust = env!("CARGO_PKG_RUST_VERSION");
    let [build] = &runner.calls("cargo")[..] else { panic!("not one build") };
    assert!(
        build.starts_with(&format!("cargo +{rust} build --locked")) && build.ends_with("/action")
    );
    let key = runner.output("key");

    repo.write("plugin.yaml", "name: [\n");
    job(&runner, &repo, "main", steps).exits(1);
    assert_eq!((runner.output("verdict"), runner.calls("cargo").len()), ("fail".into(), 0));

    runner.0.write("action/host/src/main.rs", "fn main() {}\n");
    job(&runner, &repo, "main", "").exits(0);
    assert!(runner.output("key") != key && runner.output("missing") == "true");
}

#[test]
fn only_the_commit_of_a_release_downloads_it() {
    let runner = runner();
    runner.0.write(
        "action/tools/install.sh",
        "#!/bin/sh\necho \"$A0KIT_RELEASES/$1\" >>\"$RUNNER_TEMP/calls\"\n",
    );
    let tag =
        format!("cd me/kit; git tag -am release v{VERSION}; git commit -q --allow-empty -m later");
    let commits = runner.0.shell(&format!("{tag}; git rev-list HEAD")).exits(0).stdout;
    for (commit, downloads) in commits.lines().zip([0, 1]) {
        job(&runner, &runner.0, commit, "").exits(0);
        assert_eq!(runner.calls(&format!("/me/kit/releases/download/v{VERSION}")).len(), downloads);
    }
}

#[test]
fn disk_is_freed_only_when_it_is_short() {
    let runner = Runner::new();
    runner.0.write("bin/df", "#!/bin/sh\necho Header; echo disk 1 1 $((FREE << 20))\n");
    runner.0.sh("chmod +x bin/df; cp bin/gh bin/sudo");
    for (free, deletions) in [(60, 0), (14, 2)] {
        runner.step(&runner.0, &format!("FREE={free} free-disk.sh")).exits(0);
        assert_eq!(runner.calls("rm -rf").len(), deletions);
    }
}
