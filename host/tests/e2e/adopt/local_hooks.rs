//! The Git, pre-commit and Claude Code hooks, each run by the program that runs it for a user.

use serde_json::{Value, json};

use super::windows;
use crate::support::{MANIFEST, Sandbox};

const COMMIT: &str = "git commit --allow-empty -qm change";
const SETTINGS: &str = ".claude/settings.json";

fn checkout() -> Sandbox {
    let repo = Sandbox::plugin();
    repo.shell("git init -q && git add -A").exits(0);
    repo
}

#[test]
fn the_git_hook_judges_what_is_staged() {
    let repo = checkout();
    repo.a0kit("init --git-hook").exits(0).says("installed");
    repo.untouched_by("init --git-hook").exits(0);
    repo.write("plugin.yaml", "name: [\n");
    repo.shell(COMMIT).exits(0);
    repo.shell(&format!("{COMMIT} -a")).exits(1).says("manifest/invalid");
    repo.shell("git add -A").exits(0);
    repo.write("plugin.yaml", MANIFEST);
    repo.shell(COMMIT).exits(1).says("manifest/invalid");
    repo.shell(&format!("{COMMIT} -a")).exits(0);
    repo.shell_without_a0kit(COMMIT).exits(1).says("a0kit is not on PATH");
}

#[test]
fn the_git_hook_goes_where_git_looks_and_replaces_no_other() {
    let repo = checkout();
    let outside = Sandbox::empty();
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nmake lint\n");
    repo.untouched_by("init --git-hook").exits(2).says("already a hook");

    repo.sh(&format!("ln -s {} shared", outside.path("").display()));
    for hooks in [outside.path("hooks"), "shared".into()] {
        repo.sh(&format!("git config core.hooksPath {}", hooks.display()));
        repo.untouched_by("init --git-hook").exits(2).says("outside this repository");
    }
    repo.sh("git config core.hooksPath .githooks");
    repo.a0kit("init --git-hook").exits(0);
    repo.shell_without_a0kit(COMMIT).exits(1).says("a0kit is not on PATH");
    Sandbox::plugin().untouched_by("init --git-hook").exits(2).says("git init");
}

#[test]
fn pre_commit_runs_the_definition() {
    let (repo, source) = (checkout(), Sandbox::empty());
    let publish = "here=$PWD; cd \"$CHECKOUT\"
        cp --parents .pre-commit-hooks.yaml tools/pre-commit.sh host/Cargo.toml $here
        cd $here && git init -q && git add -A";
    source.shell(&format!("{publish} && {COMMIT} && git tag v1.0.0")).exits(0);
    let hooks =
        json!({ "repo": source.path(""), "rev": "v1.0.0", "hooks": [{ "id": "a0kit-check" }] });
    repo.write(".pre-commit-config.yaml", json!({ "repos": [hooks] }).to_string());
    let commit = format!(
        "export PIP_NO_INDEX=1 PRE_COMMIT_HOME={}; pre-commit install; git add -A; {COMMIT}",
        source.path("home").display()
    );
    repo.shell(&commit).exits(0).says("Passed");
    repo.sh("rm plugin.yaml");
    repo.shell(&commit).exits(1).says("manifest/missing");
}

#[test]
fn the_stop_hook_hands_the_findings_back_once() {
    let repo = Sandbox::plugin();
    repo.a0kit("init --claude-hook").exits(0);
    let settings: Value = serde_json::from_str(&repo.read(SETTINGS)).unwrap();
    let command = settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    let stop = |again: bool| {
        let event = json!({ "hook_event_name": "Stop", "stop_hook_active": again });
        format!("export CLAUDE_PROJECT_DIR=$PWD; cd extensions; echo '{event}' | {command}")
    };
    assert_eq!(repo.shell(&stop(false)).exits(0).stdout, "");
    repo.shell_without_a0kit(&stop(false)).exits(2).says("a0kit is not on PATH");
    repo.write("plugin.yaml", "name: [\n");
    assert!(repo.shell(&stop(false)).exits(2).stderr.contains("manifest/invalid"));
    repo.shell(&stop(true)).exits(1).says("manifest/invalid");
}

#[test]
fn the_stop_hook_joins_the_authors_settings() {
    for own in [
        "{}\n",
        "{\n\t\"env\": {\"hooks\": \"{\"}\n}\n",
        "{\n    \"note\": {\"hooks\": {}},\n    \"hooks\": {\n        \"PreToolUse\": []\n    }\n}\n",
        "{ \"hooks\": { \"Stop\": [ { \"hooks\": [] } ] } }\n",
    ] {
        let repo = Sandbox::plugin().with(SETTINGS, windows(own));
        repo.a0kit("init --claude-hook").exits(0);
        let text = repo.read(SETTINGS);
        let settings: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap();
        assert_eq!(settings["hooks"]["Stop"][0]["hooks"][0]["type"], "command");
        let mut rest = text.chars();
        assert!(windows(own).chars().all(|kept| rest.any(|c| c == kept)), "{text}");
        assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
        repo.untouched_by("init --claude-hook").exits(0);
    }
    for (own, complaint) in
        [("{\n,}", "settings.json:2:1"), ("{\"hooks\": []}", "cannot add a stop hook")]
    {
        let repo = Sandbox::plugin().with(SETTINGS, own);
        repo.untouched_by("init --claude-hook").exits(2).says(complaint);
    }
}

#[test]
fn bash_completes_commands_and_values() {
    let complete = "source <(a0kit completions bash); COMP_WORDS=(a0kit init --profile st)
        COMP_CWORD=3; _a0kit a0kit st --profile; echo \"${COMPREPLY[@]}\"";
    let folder = Sandbox::empty();
    assert_eq!(folder.shell(complete).exits(0).stdout, "strict\n");
    folder.a0kit("completions zsh").exits(0).says("#compdef a0kit");
    folder.a0kit("completions fish").exits(0).says("complete -c a0kit");
}
