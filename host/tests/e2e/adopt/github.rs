//! The scripts behind the workflows.

use serde_json::json;

use super::E2E_CALLER;
use super::runner::Runner;
use crate::support::Sandbox;

#[test]
fn the_action_holds_a_repository_to_its_lock() {
    let (runner, repo) = (Runner::new(), Sandbox::adopted());
    repo.a0kit("bundle export -o more.zip").exits(0);
    repo.write("a0kit.yml", "bundles: [more.zip]\n");
    runner.step(&repo, "judge.sh").exits(2).says("a0kit.lock");
}

#[test]
fn a_fleet_is_cloned_sharded_and_merged() {
    let (runner, job) = (Runner::new(), Sandbox::empty());
    let publish = "for name in one two; do a0kit new plugin o/$name; (cd o/$name; git init -q
        git add -A; git commit -qm first; git tag v1; git rm -q plugin.yaml; git commit -qm second); done";
    runner.0.shell(publish).exits(0);
    runner.step(&job, "clone-fleet.sh fleet $'o/one@v1\\r\\n o/two\\n'").exits(0);
    for (shard, code) in [(1, 0), (2, 1)] {
        runner
            .step(&job, &format!("PATHS='fleet/*' ARGUMENTS='--shard {shard}/2' judge.sh"))
            .exits(code);
        job.sh(&format!("mkdir -p shards && mv {} shards/{shard}", runner.output("evidence")));
    }
    let merge = "COMMAND='report merge' PATHS='shards/**/a0kit-report.json' judge.sh";
    runner.step(&job, merge).exits(1).says("o+one@v1").says("o+two");
    job.sh("rm -r shards/2");
    assert_ne!(runner.step(&job, merge).says("shard").code, Some(0));
    assert_eq!(runner.output("verdict"), "error");

    for (list, complaint) in
        [(" ", "empty"), ("o/absent", "Cannot fetch"), ("o/one@--all", "neither")]
    {
        runner.step(&job, &format!("clone-fleet.sh other '{list}'")).exits(1).says(complaint);
    }
}

#[test]
fn the_merge_guard_undoes_only_its_own_draft() {
    let runner = Runner::new();
    let drafted = |by: &str| json!([{ "event": "convert_to_draft", "actor": { "login": by } }]);
    let (guard, author) = (drafted("github-actions[bot]"), drafted("author"));
    for (verdict, is_draft, timeline, calls) in [
        ("fail", false, vec![json!([])], &["pr ready 5 --undo"][..]),
        ("fail", true, vec![json!([])], &[]),
        ("error", false, vec![json!([])], &[]),
        ("error", true, vec![guard.clone()], &[]),
        ("", false, vec![json!([])], &[]),
        ("pass", true, vec![author.clone(), guard.clone()], &["pr ready 5"]),
        ("pass", true, vec![guard, author], &[]),
        ("pass", true, vec![json!([])], &[]),
    ] {
        runner.answer("5", &[json!({ "draft": is_draft })]);
        runner.answer("timeline", &timeline);
        let output = runner.step(&runner.0, &format!("merge-guard.sh 5 '{verdict}'")).exits(0);
        assert_eq!(runner.calls("ready"), calls);
        assert_eq!(output.stderr, "");
    }
    runner.answer("5", &[json!({ "draft": false })]);
    runner.step(&runner.0, "REFUSE=ready merge-guard.sh 5 fail").exits(0).says("::warning::");
}

#[test]
fn only_the_oldest_evidence_is_deleted() {
    let runner = Runner::new();
    let artifact = |id: u32, name: &str, day: u32| json!({ "id": id, "name": name, "expired": day == 9, "created_at": format!("2026-01-0{day}") });
    let first =
        json!({ "artifacts": [artifact(1, "e", 4), artifact(2, "e", 1), artifact(3, "e", 9)] });
    let second = json!({ "artifacts": [artifact(4, "other", 1), artifact(5, "e", 3)] });
    runner.answer("artifacts", &[first, second]);
    runner.step(&runner.0, "prune-artifacts.sh e 2").exits(0);
    assert_eq!(runner.calls("DELETE"), ["api --method DELETE repos/o/r/actions/artifacts/2"]);
    runner.step(&runner.0, "REFUSE=DELETE prune-artifacts.sh e 2").exits(0).says("actions: write");
    runner.step(&runner.0, "prune-artifacts.sh e 0").exits(0).says("::warning::");
    assert_eq!(runner.calls("api"), [""; 0]);
}

#[test]
fn sync_opens_one_pull_request_and_then_updates_it() {
    let (runner, repo) = (Runner::new(), Sandbox::adopted());
    let publish = "git init -q --bare $RUNNER_TEMP/origin; git init -qb main
        git remote add origin $RUNNER_TEMP/origin; git add -A; git commit -qm first";
    runner.step(&repo, &format!("{publish}; propose-sync.sh sync true")).exits(0).says("nothing");
    assert_eq!(runner.calls(""), [""; 0]);

    repo.shell(&format!("git rm -q a0kit.mk {E2E_CALLER}; git commit -qm stale; git tag stale"))
        .exits(0);
    runner.answer("list", &[json!([{ "number": 3, "isCrossRepository": true }])]);
    runner.answer("view", &[json!({ "id": "PR_4" })]);
    runner.step(&repo, "propose-sync.sh sync true").exits(0).says("A workflow is out of date");
    assert_eq!([runner.calls("pr create").len(), runner.calls("id=PR_4").len()], [1, 1]);

    runner.answer("list", &[json!([{ "number": 4, "isCrossRepository": false }])]);
    let again = "git reset -q --hard stale; git commit -q --allow-empty -m more; propose-sync.sh sync false";
    runner.step(&repo, again).exits(0);
    assert_eq!([runner.calls("pr edit 4").len(), runner.calls("").len()], [1, 2]);
    let pushed = runner.0.sh("git -C origin show --name-only --format= sync sync~").stdout;
    assert_eq!(pushed, "a0kit.mk\n");

    repo.write("CLAUDE.md", "<!-- a0:common:end -->\n");
    runner.step(&repo, "propose-sync.sh sync true").exits(2).says("one pair");
    assert_eq!(runner.calls(""), [""; 0]);
}

#[test]
fn the_upstream_check_names_a_digest_and_keeps_one_issue() {
    let runner = Runner::new();
    runner.answer("--raw", &[json!({})]);
    let digest = a0kit::Digest::of("{}");
    for image in ["localhost:1/a0", "localhost:1/a0:latest"] {
        runner.step(&runner.0, &format!("resolve-image.sh {image}")).exits(0);
        assert_eq!(runner.output("image"), format!("localhost:1/a0@{digest}"));
    }
    runner.step(&runner.0, "REFUSE=inspect resolve-image.sh localhost:1/a0").exits(1);
    assert_eq!(runner.output("digest"), "");

    let title = "Plugins do not pass on the newest Agent Zero";
    for (open, verdict, code, call) in [
        ("Another", "pass", 0, None),
        ("Another", "fail", 0, Some("issue create")),
        (title, "fail", 0, Some("issue comment 8")),
        (title, "", 1, Some("issue comment 8")),
        (title, "pass", 0, Some("issue close 8")),
    ] {
        runner.answer("list", &[json!([{ "number": 8, "title": open }])]);
        runner.step(&runner.0, &format!("upstream-issue.sh a0@x '{verdict}'")).exits(code);
        let calls = runner.calls("a0@x");
        assert_eq!(calls.first().and_then(|it| it.split(" --").next()), call);
    }
}
