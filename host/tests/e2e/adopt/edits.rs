//! What the author writes into a0kit's files and blocks stays.

use super::{DEVKIT_CALLER, E2E_CALLER, VERSION, windows};
use crate::support::{MANIFEST, Sandbox, transcript};

const DRIFT: &str = "check --only conformance/caller-drift --format json";
const INPUT_AND_JOB: &str = "    with:\n      a0_image: ghcr.io/me/fork:1 # mine\n\n  lint:\n    \
    runs-on: ubuntu-latest\n    steps:\n      - uses: acme/a0kit@main\n";

#[test]
fn a_hook_flag_installs_only_its_hook() {
    let repo = Sandbox::plugin();
    repo.shell("git init -q").exits(0);
    let output = repo.a0kit("init --git-hook --claude-hook").exits(0);
    insta::assert_snapshot!(transcript([output]), @r"
    created .claude/hooks/a0kit-stop.sh
    created .claude/settings.json
    installed TEMP/.git/hooks/pre-commit
    ");
    repo.sh("echo 'make lint' | tee -a .git/hooks/pre-commit >> .claude/hooks/a0kit-stop.sh");
    repo.untouched_by("init --git-hook --claude-hook").exits(0);
    repo.a0kit("init --git-hook --profile hub").exits(0).says("created a0kit.yml");
}

#[test]
fn inputs_jobs_triggers_and_comments_stay_while_sync_updates_the_rest() {
    let repo = Sandbox::adopted();
    let edited = (repo.read(E2E_CALLER) + INPUT_AND_JOB)
        .replace("name: plugin-e2e\n", "# See acme/a0kit@main.\nname: plugin-e2e\n")
        .replace(
            "    branches: [main, master]\n",
            "    paths:\n    - api/**\n  # Nightly.\n  push:\n",
        );
    for save in [str::to_owned, windows] {
        repo.write(E2E_CALLER, save(&edited));
        repo.untouched_by("init").exits(0);
        repo.untouched_by("sync --upgrade").exits(0);

        let stale = edited.replace(&format!("@v{VERSION}"), "@v0.0.1");
        let stale = stale.replace("  contents: read\n", "");
        repo.write(E2E_CALLER, save(&stale));
        repo.untouched_by("init").exits(0);
        repo.a0kit("sync --upgrade").exits(0);
        assert_eq!(repo.read(E2E_CALLER), save(&edited));
    }
}

#[test]
fn the_rule_fails_just_where_sync_has_something_to_add() {
    let repo = Sandbox::adopted();
    repo.write("a0kit.yml", "profile: devkit\nrules: {conformance/caller-drift: error}\n");
    let caller = repo.read(E2E_CALLER);
    let secrets = &caller[caller.find("    secrets:").unwrap()..];
    let indented = caller.replace("\n  ", "\n    ");
    for (text, before, after) in [
        (caller.clone() + INPUT_AND_JOB, "pass", "pass"),
        (caller.replace("[main, master]", "[develop]"), "pass", "pass"),
        (caller.replace("\non:\n", "\non:\n  push:\n"), "warn", "warn"),
        (caller.replace("contents: read", "contents: write"), "warn", "warn"),
        (caller.replace(secrets, INPUT_AND_JOB), "fail", "pass"),
        (caller.replace(secrets, "    secrets:"), "fail", "pass"),
        (indented.replace("    workflow_dispatch:\n", ""), "fail", "pass"),
    ] {
        repo.write(E2E_CALLER, &text);
        let status = || repo.a0kit(DRIFT).result("conformance/caller-drift")["status"].take();
        assert_eq!(status(), before, "{text}");
        repo.untouched_by("sync --check").exits(i32::from(before == "fail"));
        repo.a0kit("sync").exits(0);
        assert_eq!(status(), after, "{}", repo.read(E2E_CALLER));
    }
}

#[test]
fn sync_says_what_it_leaves() {
    let repo = Sandbox::adopted();
    repo.edit(E2E_CALLER, "  e2e:", "  test:");
    repo.edit(
        E2E_CALLER,
        "  pull_request:\n    branches: [main, master]\n  workflow_dispatch:",
        "  [pull_request]",
    );
    repo.edit(".github/workflows/claude-code-review.yml", "minutes: 20", "minutes: 40");
    repo.edit(
        ".devcontainer/devcontainer.json",
        "  \"name\"",
        "  \"forwardPorts\": [80],\n  \"name\"",
    );
    repo.sh("echo 'lint:' >> a0kit.mk; echo 'Be kind.' >> .github/review-rubric.md");
    let kept = repo.untouched_by("sync --upgrade").exits(0);
    repo.edit(E2E_CALLER, "name: plugin-e2e", "name: 'plugin-e2e");
    insta::assert_snapshot!(transcript([kept, repo.untouched_by("sync").exits(2)]));
}

#[test]
fn the_first_releases_header_and_lost_tabs_are_no_edits() {
    let repo = Sandbox::adopted();
    let current = repo.read(E2E_CALLER);
    let first =
        "# a0kit template 2. `a0kit sync` rewrites this file; delete this line to make it yours.";
    let old = current.replacen(current.lines().next().unwrap(), first, 1);
    repo.write(E2E_CALLER, &old);
    repo.untouched_by("sync --check").exits(0);
    repo.sh("sed -i 's/^\t/    /' a0kit.mk");
    repo.a0kit("sync").exits(0).says("updated a0kit.mk");
}

#[test]
fn the_authors_lines_in_a_block_move_below_it() {
    let repo = Sandbox::adopted();
    let (block, own) =
        (repo.read("CLAUDE.md"), "- Never touch `vendor/`.\n\n```sh\nmake lint\n```\n");
    let edited = block.replace("- Commit no", &format!("{own}- Commit\n  no"));
    repo.write("CLAUDE.md", windows(&format!("{edited}Below.\n")));
    repo.a0kit("sync").exits(0).says("move below it");
    assert_eq!(repo.read("CLAUDE.md"), windows(&format!("{block}\n{own}\nBelow.\n")));
    repo.a0kit("check --profile strict --only conformance/claude-block").exits(0);
}

#[test]
fn nothing_of_the_authors_is_lost_from_a_caller_of_the_devkit() {
    for (old, new) in [
        ("on:\n", "# Ask Ann before you change this.\non:\n"),
        ("name: plugin-e2e", "name: tests"),
        ("    inputs:\n", "    inputs:\n      mine: {type: string}\n"),
        ("    secrets:\n", "    secrets:\n      MINE: x\n"),
        ("actions: write", "actions: write, id-token: write"),
        ("main, master", "main"),
    ] {
        let caller = DEVKIT_CALLER.replace(old, new);
        let repo = Sandbox::plugin().with(E2E_CALLER, &caller);
        repo.a0kit("init").exits(0);
        let moved = caller
            .replace("agent-zero-plugins/agent-zero-plugin-development-testkit", "acme/a0kit");
        assert_eq!(repo.read(E2E_CALLER), moved.replace("2.1.6", VERSION));
    }
}

#[test]
fn the_authors_badges_stay_where_they_are() {
    const OWN: [&str; 3] = [
        "[![PRs Welcome](https://img.shields.io/badge/PRs-welcome-brightgreen.svg)](https://example.org)",
        "[![ci](https://github.com/o/r/actions/workflows/ci.yml/badge.svg)](https://github.com/o/r)",
        "<img src=\"docs/mine.svg\">",
    ];
    let release = |slug: &str| {
        let image = format!("https://img.shields.io/github/v/tag/{slug}?label=release&sort=semver");
        format!("[![release]({image})](https://github.com/{slug}/tags)")
    };
    let readme = |ours: &str| {
        let [a, b, c] = OWN;
        windows(&format!(
            "# Demo\n\n<!-- BADGES:START -->\n{a} {ours} {b}\n{c}\n<!-- BADGES:END -->\n"
        ))
    };
    let tests =
        "[![tests](https://img.shields.io/badge/tests-BDD_e2e-brightgreen)](tests/e2e/features)";
    let license = "[![license](https://img.shields.io/badge/license-MIT-blue)](LICENSE)";
    let repo = Sandbox::empty()
        .with("plugin.yaml", format!("{MANIFEST}license: MIT\n"))
        .with("LICENSE", "")
        .with("README.md", readme(&format!("{tests} {}", release("old/name"))));
    repo.a0kit("badges --repository o/r").exits(0);
    assert_eq!(repo.read("README.md"), readme(&format!("{} {license}", release("o/r"))));
    repo.untouched_by("badges --repository o/r").exits(0);
}
