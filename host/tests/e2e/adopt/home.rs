//! Which repository on GitHub the written workflows call.

#[path = "../../../build/home.rs"]
mod build;

use super::{DEVKIT_CALLER, E2E_CALLER, SYNC_CALLER, VERSION, windows};
use crate::support::{Output, Sandbox, transcript};

const DEVCONTAINER: &str = ".devcontainer/devcontainer.json";

/// a0kit as it is built with this home, or with none.
fn with_home(repo: &Sandbox, home: &str, args: &str) -> Output {
    Output::of(repo.command(args).env("A0KIT_HOME", home))
}

/// Each word in the repository that names a home.
fn addresses(repo: &Sandbox) -> Vec<String> {
    let found = repo.sh(r"grep -rhoP '(uses: |ghcr.io/)\K[^\s\x22]*[@:](v|main)[\w.]*' . | sort");
    found
        .stdout
        .lines()
        .map(|it| it.replace("/.github/workflows", "").replace(VERSION, "NOW"))
        .collect()
}

#[test]
fn with_no_home_no_caller_is_written_and_a_working_one_stays() {
    let new = Sandbox::plugin();
    with_home(&new, "", "init --profile devkit").exits(0).says("init --from OWNER/REPO");
    with_home(&new, "", "sync --check").exits(0).says("init --from OWNER/REPO");
    assert!(addresses(&new).is_empty() && !new.path(E2E_CALLER).exists());

    let makefile = "-include tests/_testkit/e2e/Makefile.devkit\n";
    let old = Sandbox::plugin().with(E2E_CALLER, DEVKIT_CALLER).with("Makefile", makefile);
    let said = with_home(&old, "", "init --profile devkit").exits(0).stderr;
    assert_eq!([old.read(E2E_CALLER), old.read("Makefile")], [DEVKIT_CALLER, makefile]);
    assert!(said.contains("--from") && !said.contains("delete"), "{said}");
    with_home(&old, "", "init --from acme/a0kit").exits(0);
    assert_eq!(old.read(E2E_CALLER), Sandbox::adopted().read(E2E_CALLER));
    assert!(!old.read(E2E_CALLER).contains(": write"));
}

#[test]
fn a_repository_keeps_its_choice_until_it_makes_another() {
    let repo = Sandbox::plugin();
    repo.a0kit("init --profile devkit --from Me/kit@main").exits(0);
    let chosen =
        ["me/a0kit-devcontainer:vNOW", "Me/kit/devkit-sync.yml@main", "Me/kit/plugin-e2e.yml@main"];
    let names = |expected: [&str; 3]| {
        let found = addresses(&repo);
        assert!(
            found.len() == 3 && expected.iter().all(|it| found.contains(&(*it).into())),
            "{found:?}"
        );
    };
    repo.untouched_by("init").exits(0);
    repo.untouched_by("sync --upgrade").exits(0);
    repo.sh(&format!("rm {E2E_CALLER} {DEVCONTAINER}"));
    with_home(&repo, "", "sync").exits(0);
    names(chosen);
    repo.a0kit("check --profile strict --only conformance/caller-drift").exits(0);

    repo.a0kit("init --from you/a0kit@v0.0.1").exits(0);
    names([
        "you/a0kit-devcontainer:v0.0.1",
        "you/a0kit/devkit-sync.yml@v0.0.1",
        "you/a0kit/plugin-e2e.yml@v0.0.1",
    ]);
    for wrong in ["me", "me/kit@", "me/kit/more", "'me/kit@v1 #'", "https://github.com/me/kit"] {
        repo.untouched_by(&format!("init --from {wrong}")).exits(2).says("OWNER/REPO");
    }
}

#[test]
fn a_build_between_releases_names_its_commit() {
    let repo = Sandbox::plugin();
    for (args, commit) in [("init", "a1".repeat(20)), ("sync --upgrade", "b2".repeat(20))] {
        with_home(&repo, &format!("me/kit@{commit}"), args).exits(0);
        assert!(repo.read(E2E_CALLER).contains(&format!("plugin-e2e.yml@{commit} ")));
    }
}

#[test]
fn the_old_address_moves_once_a_home_is_known() {
    let fresh = Sandbox::adopted();
    let old = |text: String| text.replace("acme", "agent-zero-plugins");
    let own = "jobs:\n  a:\n    steps:\n      - {uses: 'acme/a0kit@v0.1.0'}\n      - uses: agent-zero-plugins/a0kit-more@v1\n";
    let repo = Sandbox::adopted()
        .with_copy("host/tests/frozen/caller-1.yml", E2E_CALLER)
        .with(SYNC_CALLER, old(fresh.read(SYNC_CALLER)))
        .with(DEVCONTAINER, old(fresh.read(DEVCONTAINER)))
        .with(".github/workflows/own.yml", windows(&old(own.into())));
    let drift = "check --profile strict --only conformance/caller-drift";
    repo.a0kit(drift).exits(1).says("calls a repository that does not exist");
    let repo = repo.with_copy("host/tests/frozen/lock-1.0.1.json", "a0kit.lock");
    repo.a0kit(drift).exits(0);

    let runs = [with_home(&repo, "", "sync").exits(0), repo.a0kit("sync").exits(0)];
    insta::assert_snapshot!(transcript(runs));
    for path in [E2E_CALLER, SYNC_CALLER, DEVCONTAINER] {
        assert_eq!(repo.read(path), fresh.read(path));
    }
    assert_eq!(repo.read(".github/workflows/own.yml"), windows(&own.replace("0.1.0", VERSION)));

    let repo = repo.with_copy("host/tests/frozen/caller-1.yml", E2E_CALLER);
    repo.edit(E2E_CALLER, "name: plugin-e2e", "# Mine.\nname: plugin-e2e");
    repo.a0kit("sync").exits(0).says("pass `merge-guard: true` or drop `pull-requests: write`");
}

#[test]
fn the_build_takes_only_a_name_and_a_pushed_commit_from_the_remote() {
    let work = Sandbox::empty();
    let git = |script: &str| work.shell(script).exits(0).stdout.trim().to_owned();
    let home = || build::of_checkout(&work.path(""), "v1.0.0");
    let pushed = git("git init -q; git commit -q --allow-empty -m 1; git rev-parse HEAD");
    assert_eq!(home(), None);
    for (url, expected) in [
        ("https://user:secret@github.com/me/kit.git", Some("me/kit")),
        ("git@github.com:me/kit.js.git", Some("me/kit.js")),
        ("ssh://git@ssh.github.com:443/me/kit/", Some("me/kit")),
        ("https://github.com/me/kit?token=secret", None),
        ("https://github.com@example.org/me/kit", None),
        ("/srv/github.com/me/kit", None),
        ("../me/kit", None),
    ] {
        git(&format!("git config remote.origin.url '{url}'"));
        assert_eq!(home().as_deref(), expected, "{url}");
    }
    git("git config remote.origin.url https://github.com/me/kit
        git update-ref refs/remotes/origin/main HEAD; git commit -q --allow-empty -m 2");
    assert_eq!(home(), Some(format!("me/kit@{pushed}")));
    assert_eq!(build::inputs(&work.path("")).len(), 2);

    // As Cargo leaves a checkout for `cargo install --git`.
    let head =
        git("git config remote.origin.url file://$PWD/db; touch .cargo-ok; git rev-parse HEAD");
    work.write("db/FETCH_HEAD", format!("{head}\t\thttps://secret@github.com/you/kit\n"));
    assert_eq!(home(), Some(format!("you/kit@{head}")));
    git("git tag v1.0.0");
    assert_eq!(home().as_deref(), Some("you/kit"));

    assert!(
        build::is_valid("me/kit@release/1") && !build::is_valid("https://a:b@github.com/me/kit")
    );
}
