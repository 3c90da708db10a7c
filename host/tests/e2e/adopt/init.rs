//! `a0kit init`.

use super::{DEVKIT_CALLER, E2E_CALLER, VERSION, windows};
use crate::support::{MANIFEST, Sandbox, transcript};

#[test]
fn the_default_profile_gets_a_configuration_a_lock_and_a_caller() {
    let repo = Sandbox::plugin().with(".gitignore", "dist/\n*.log");
    let output = repo.a0kit("init").exits(0);
    let changes = "created .github/workflows/plugin-e2e.yml\nupdated .gitignore\n\
                   created a0kit.yml\npinned the rules in a0kit.lock\n";
    assert_eq!(output.stdout, changes);
    assert_eq!(repo.read(".gitignore"), "dist/\n*.log\n/artifacts/\n");
    assert!(repo.read(E2E_CALLER).contains(&format!("plugin-e2e.yml@v{VERSION} ")));
    let report = repo.a0kit("check --locked --format json").exits(0).json();
    assert_eq!(report["bundles"][0]["pinned"], true);
    repo.untouched_by("init").exits(0).says("up to date");
}

#[test]
fn what_it_writes_satisfies_the_conformance_rules() {
    let repo = Sandbox::adopted().with("scripts/doctor.py", "print('PASS')\n");
    let output = repo.a0kit("check --profile strict --only conformance --format json").exits(0);
    assert_eq!(output.rules_that("pass").len(), 7);
    assert!(
        repo.read("DEVELOPING.md").starts_with("# Developing Demo\n\n<!-- a0:developing:start")
    );
    repo.untouched_by("init").exits(0);
    repo.untouched_by("sync --check").exits(0);
}

#[test]
fn a_repository_moves_off_the_devkit() {
    let variables = "PLUGIN_DIR := src # here\nPLUGIN_DISPLAY_NAME = My: Demo\n";
    let repo = Sandbox::empty()
        .with("src/plugin.yaml", MANIFEST)
        .with(".devkit.yml", "devkit_major: 2\n")
        .with("Makefile", format!("{variables}-include tests/_testkit/e2e/Makefile.devkit # kit\n"))
        .with("tests/_testkit/src/helper.py", "")
        .with(E2E_CALLER, DEVKIT_CALLER);
    repo.a0kit("init").exits(0);
    assert_eq!(repo.read("Makefile"), format!("{variables}include a0kit.mk # kit\n"));
    let settings = "\nprofile: devkit\nplugin_dir: src\ndisplay_name: \"My: Demo\"\n";
    assert!(repo.read("a0kit.yml").ends_with(settings));
    assert_eq!(repo.read(E2E_CALLER), Sandbox::adopted().read(E2E_CALLER));
    assert!(repo.path("tests/_testkit/src/helper.py").exists());
    repo.untouched_by("init").exits(0);
}

#[test]
fn a_changed_caller_of_the_devkit_is_only_pointed_at_a0kit() {
    for own in ["      artifact-keep: 9\n", "  lint:\n    uses: ./lint.yml\n", "env: {A: b}\n"] {
        let caller = format!("{DEVKIT_CALLER}{own}");
        let repo = Sandbox::plugin().with(E2E_CALLER, &caller);
        repo.a0kit("init").exits(0).says("kept your own");
        let moved = caller
            .replace("agent-zero-plugins/agent-zero-plugin-development-testkit", "acme/a0kit");
        assert_eq!(repo.read(E2E_CALLER), moved.replace("2.1.6", VERSION));
    }
}

#[test]
fn the_authors_text_stays_as_it_was_saved() {
    let own = [
        ("CLAUDE.md", "# Notes\n\nBe brief.\n"),
        ("DEVELOPING.md", "Mine.\nNo line end"),
        ("Makefile", "mine:\n\t@echo my default\n"),
        ("A0KIT.yaml", "# Mine.\n\"profile\":  Hub # why\nkeeps: []\n"),
        (".gitignore", "*.log\n"),
        (".devcontainer/devcontainer.json", "{}\n"),
    ];
    let (clean, saved) = (Sandbox::plugin(), Sandbox::plugin());
    for (path, text) in own {
        clean.write(path, text);
        saved.write(path, windows(text));
    }
    for repo in [&clean, &saved] {
        repo.a0kit("init --profile devkit").exits(0).says("kept your own .devcontainer");
        repo.untouched_by("init --profile devkit").exits(0);
    }
    for (path, text) in own {
        assert_eq!(saved.read(path), windows(&clean.read(path)));
        assert!(clean.read(path).contains(&text.replace("  Hub", " devkit")), "{path}");
    }
    assert_eq!(clean.shell("make").exits(0).stdout, "my default\n");
}

#[test]
fn every_make_target_is_a_command_that_a0kit_knows() {
    let repo = Sandbox::adopted();
    let targets = "build package up down doctor media install enable disable uninstall delete \
        remove e2e ci verify-installed verify-uninstalled conformance docs badges verify bdd-lint \
        bdd-e2e install-hooks update-devkit update-skills link-devkit link-workflows link-gemini \
        link-skills";
    let variables = "A0_IMAGE=localhost/a0 RUN_FLAGS=--offline ARTIFACTS=out PLUGIN_ZIP=p.zip";
    let recipes = repo.shell(&format!("make --dry-run {targets} {variables}")).exits(0).stdout;
    assert_eq!(recipes.lines().count(), targets.split_whitespace().count() + 1);
    assert!(recipes.contains("a0kit run --image 'localhost/a0' --offline --artifacts 'out'\n"));
    for recipe in recipes.lines() {
        repo.a0kit(&format!("{} --help", recipe.strip_prefix("a0kit ").unwrap())).exits(0);
    }
}

#[test]
fn make_fails_when_a0kit_does_or_is_missing() {
    let repo = Sandbox::adopted().with("plugin.yaml", "name: [\n");
    repo.shell("make conformance").exits(2).says("manifest/invalid");
    repo.shell_without_a0kit("make conformance").exits(2).says("a0kit: ");
}

#[test]
fn it_refuses_before_it_writes_anything() {
    let files = [
        ("DEVELOPING.md", &b"Text\n<!-- a0:developing:end -->\n"[..]),
        ("README.md", b"<!-- BADGES:START -->\n# Demo\n"),
        ("CLAUDE.md", b"```sh\nmake\n"),
        ("CLAUDE.md", b"ok\ncaf\xe9\n"),
        ("a0kit.yml", b"{keeps: []}\n"),
        ("a0kit.lock", b"{"),
        (".github", b""),
    ];
    let repos = files.map(|(path, content)| Sandbox::plugin().with(path, content));
    let init = |repo: Sandbox| repo.untouched_by("init --profile devkit").exits(2);
    insta::assert_snapshot!(transcript(repos.into_iter().chain([Sandbox::empty()]).map(init)));
}

#[test]
fn it_writes_through_no_link_that_leaves_the_repository() {
    for link in [
        "ln -s ../outside/notes.md CLAUDE.md",
        "ln -s \"$PWD/../outside\" .github",
        "ln -s ../outside/absent.md DEVELOPING.md",
        "ln -s .git/config CLAUDE.md",
        "mkdir -p kit/.git && ln -s kit .claude",
    ] {
        let both = Sandbox::empty()
            .with("outside/notes.md", "Private.\n")
            .with("repo/plugin.yaml", MANIFEST)
            .with("repo/.git/config", "");
        both.sh(&format!("cd repo && {link}"));
        both.untouched_by("init repo --profile devkit").exits(2).says("replace the link");
    }
}

#[test]
fn a_link_inside_the_repository_stays_a_link() {
    let repo = Sandbox::plugin().with("AGENTS.md", "Mine.\n");
    repo.sh("ln -s AGENTS.md CLAUDE.md && ln -s AGENTS.md DEVELOPING.md");
    repo.a0kit("init --profile devkit").exits(0).says("updated AGENTS.md");
    assert!(repo.path("CLAUDE.md").is_symlink());
    let text = repo.read("AGENTS.md");
    assert!(
        text.starts_with("Mine.\n\n<!-- a0:common:start") && text.contains("a0:developing:end")
    );
    repo.untouched_by("sync").exits(0);
}
