//! The workflows and the action, as far as they can be judged without GitHub.

use std::collections::BTreeSet;

use super::{DEVKIT_CALLER, VERSION};
use crate::support::Sandbox;

const COPY: &str = "cp -r \"$CHECKOUT\"/{.github,action.yml} .";

#[test]
fn the_linters_pass_ours_and_what_init_writes() {
    let (ours, adopted) = (Sandbox::empty(), Sandbox::adopted());
    ours.shell(COPY).exits(0);
    for repo in [ours, adopted] {
        repo.shell("git init -q && actionlint && zizmor --offline --strict-collection .").exits(0);
    }
}

/// actionlint checks inputs, secrets and outputs only of what is in the same repository.
#[test]
fn every_call_fits_what_it_calls_and_so_do_the_devkits_callers() {
    let old_inputs = "      a0_image: x\n      artifact-keep: 3\n      trace-mode: 'off'\n      \
                      devkit-submodule-path: tests/_testkit\n";
    let old_sync = "on: workflow_dispatch\njobs:\n  sync:\n    \
        uses: ./.github/workflows/devkit-sync.yml\n    \
        with: {devkit-submodule-path: a, branch-name: b, auto-merge: false}\n    \
        secrets: {SKILLS_SYNC_APP_CLIENT_ID: a, SKILLS_SYNC_APP_PRIVATE_KEY: b}\n";
    let repo = Sandbox::adopted()
        .with(".github/workflows/old-e2e.yml", format!("{DEVKIT_CALLER}{old_inputs}"))
        .with(".github/workflows/old-sync.yml", old_sync);
    let join = format!(
        "git init -q
        for caller in .github/workflows/*.yml; do mv $caller ${{caller%.yml}}-caller.yml; done
        {COPY}
        sed -Ei 's,uses: (acme|agent-zero-plugins)/[a-z0-9-]*/?([^@]*)@\\S*,uses: ./\\2,; s,uses: \\$/(\\.$)?,uses: ./,' .github/workflows/*"
    );
    repo.shell(&join).exits(0);
    repo.shell("actionlint -shellcheck=").exits(0);

    repo.edit(".github/workflows/old-e2e-caller.yml", "artifact-keep", "artifact-kept");
    repo.edit("action.yml", "  images:", "  pictures:");
    repo.shell("actionlint -shellcheck=").exits(1).says("\"artifact-kept\"").says("\"images\"");
}

#[test]
fn all_versions_that_must_agree_do() {
    let repo = Sandbox::adopted();
    let distinct = |pattern: &str, files: &str| {
        let script =
            format!("here=$PWD; cd \"$CHECKOUT\"; grep -rIohP '{pattern}' {files} | sort -u");
        repo.shell(&script).exits(0).stdout
    };
    let release =
        r"((/a0kit|OWNER/REPO)[\w./-]*[@:]|VERSION=|rev: |install.sh |--tag )v\K\d+\.\d+\.\d+";
    let everywhere = "\"$here\" .github action.yml README.md docs";
    assert_eq!(distinct(release, everywhere), format!("{VERSION}\n"));

    let rust = r"(toolchain install |cargo \+|library/rust:)\K[\d.]+";
    assert_eq!(distinct(rust, ".github"), format!("{}\n", env!("CARGO_PKG_RUST_VERSION")));

    let bundle = repo.a0kit("bundle inspect --format json").exits(0).json()["version"].take();
    assert_eq!(distinct(r"^version: \K.*", "policies/bundle.yml").trim(), bundle);

    // One commit and one version for each third party's action.
    let pins = distinct(r"uses: \K[\w/-]+@[0-9a-f]{40}.*", everywhere);
    let pins = pins.replace("/restore@", "@").replace("/save@", "@");
    let pins: BTreeSet<_> = pins.lines().map(|it| it.split_once('@').unwrap()).collect();
    let actions: BTreeSet<_> = pins.iter().map(|(action, _)| action).collect();
    assert_eq!((actions.len(), actions.is_empty()), (pins.len(), false), "{pins:#?}");
}
