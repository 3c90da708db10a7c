//! `a0kit sync`.

use super::{E2E_CALLER, SYNC_CALLER, VERSION, windows};
use crate::support::Sandbox;

const TRIGGER: &str = "  workflow_dispatch:\n";

#[test]
fn it_restores_what_init_wrote_and_nothing_else() {
    let repo = Sandbox::adopted();
    let claude = windows(&format!("Above.\n\n{}\nBelow.\n", repo.read("CLAUDE.md")));
    let (caller, fragment) = (windows(&repo.read(E2E_CALLER)), repo.read("a0kit.mk"));
    repo.write("CLAUDE.md", claude.replace("`DEVELOPING.md` lists the commands.", ""));
    repo.write(E2E_CALLER, caller.replace("  workflow_dispatch:\r\n", ""));
    repo.sh(&format!("rm a0kit.mk {SYNC_CALLER}"));

    let patch = repo.untouched_by("sync --check").exits(1).says("+  workflow_dispatch:").stdout;
    repo.a0kit("sync").exits(0).says("updated CLAUDE.md").says("created a0kit.mk");
    assert_eq!(
        [repo.read("CLAUDE.md"), repo.read(E2E_CALLER), repo.read("a0kit.mk")],
        [claude, caller, fragment]
    );
    repo.untouched_by("sync").exits(0).says("up to date");
    repo.write("sync.patch", patch);
    repo.sh(&format!("git apply --reverse sync.patch && test ! -e {SYNC_CALLER}"));
}

#[test]
fn another_spelling_is_no_drift() {
    let repo = Sandbox::adopted();
    let caller = repo.read(SYNC_CALLER);
    for on in ["on:\n  workflow_dispatch: {}", "on: [workflow_dispatch]", "'on': workflow_dispatch"]
    {
        repo.write(SYNC_CALLER, &caller);
        repo.edit(SYNC_CALLER, "on:\n  workflow_dispatch:", on);
        repo.untouched_by("sync --check").exits(0);
    }
    repo.edit(E2E_CALLER, "${{ secrets.GHCR_PULL_TOKEN }}", "\"${{secrets.GHCR_PULL_TOKEN}}\"");
    repo.edit(E2E_CALLER, "[main, master]", "[master, main] # mine");
    repo.edit("CLAUDE.md", "after each change", "after\n  each change");
    repo.write("a0kit.mk", windows(&repo.read("a0kit.mk")));
    repo.sh(&format!("mv {E2E_CALLER} .github/workflows/plugin-e2e.yaml"));
    repo.untouched_by("sync").exits(0);
}

#[test]
fn a_caller_stays_on_its_release_until_it_is_upgraded() {
    let repo = Sandbox::adopted();
    let (current, ours) = (repo.read(E2E_CALLER), format!("@v{VERSION}"));
    let pinned = |release: &str| current.replace(&ours, &format!("@{release}"));

    let old = pinned("v0.0.1").replace("template 2", "template 0").replace(TRIGGER, "");
    repo.write(E2E_CALLER, old);
    repo.untouched_by("sync --check").exits(0);
    repo.a0kit("sync --upgrade").exits(0);
    assert_eq!(repo.read(E2E_CALLER), current);

    for release in ["v999.0.0", "v1", &"a1".repeat(20)] {
        repo.write(E2E_CALLER, pinned(release).replace(TRIGGER, ""));
        repo.a0kit("sync --upgrade").exits(0);
        assert_eq!(repo.read(E2E_CALLER), pinned(release));
    }
    repo.write(E2E_CALLER, pinned("main"));
    repo.untouched_by("sync").exits(0);
    repo.a0kit("sync --upgrade").exits(0);
    assert_eq!(repo.read(E2E_CALLER), current);
}

#[test]
fn a_later_template_and_a_file_made_the_authors_are_left_alone() {
    let repo = Sandbox::adopted();
    repo.edit("CLAUDE.md", "template 1.", "template 999.");
    repo.edit("a0kit.mk", "template 1.", "template 999.");
    repo.write(".github/review-rubric.md", "Be kind.\n");
    repo.untouched_by("sync --upgrade").exits(0).says("kept your own .github/review-rubric.md");
}

#[test]
fn it_refuses_markers_that_are_broken_or_gone() {
    let repo = Sandbox::adopted();
    let block = repo.read("CLAUDE.md");
    let (start, end) = ("<!-- a0:common:start -->", "<!-- a0:common:end -->");
    repo.sh("rm a0kit.mk");
    for (text, complaint) in [
        (block.replace(end, ""), "CLAUDE.md:1:1"),
        (format!("{end}\n\nMine.\n\n{start}\n"), "one pair"),
        (format!("{block}\nMine.\n\n{block}"), "one pair"),
        (format!("Mine.\n\n```\n{block}```\n"), "put the markers back"),
    ] {
        repo.write("CLAUDE.md", text);
        repo.untouched_by("sync").exits(2).says(complaint);
    }
    Sandbox::plugin().untouched_by("sync").exits(2).says("a0kit init");
}

#[test]
fn what_the_author_added_to_the_devkits_block_stays() {
    let block = "<!-- a0:common:start -->\nFrom templates/CLAUDE.common.md.\n\nMine.\n<!-- a0:common:end -->\n";
    let repo = Sandbox::adopted().with("CLAUDE.md", block);
    repo.a0kit("sync").exits(0).says("move below it");
    assert!(repo.read("CLAUDE.md").split_once("a0:common:end").unwrap().1.contains("\nMine.\n"));
}
