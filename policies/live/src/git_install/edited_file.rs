use a0_files::written::State;
use a0kit_sdk::live::exec::Command;
use a0kit_sdk::live::{lifecycle, plugin};
use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule, Stage};

pub const RULE: Rule = Rule {
    id: "git-install/edited-file",
    summary: "The plugin changes a file that Git tracks, which can block updates",
    explanation: "\
A0 updates a plugin with `git pull` in the plugin's folder. Git refuses that if the update changes a \
file which has been changed there too, even if only by `chmod`. The user is then stuck on the old \
release, and can only delete the plugin with its settings.

a0kit looks for such files after the install from Git, and after an update. Write to a file that \
`.gitignore` names, and commit a script with its execute bit.",
    levels: Levels::all(Level::Warn),
    bad: &[("state.yaml", "ready: false\n"), ("hooks.py", HOOKS)],
    good: &[(".gitignore", "state.yaml\n"), ("hooks.py", HOOKS)],
    stage: Stage::GitInstall,
    attributes: &[("also-in", "update")],
    check,
    ..Rule::STATIC
};

const HOOKS: &str = "from pathlib import Path\n\ndef install():\n    \
    Path(__file__).with_name(\"state.yaml\").write_text(\"ready: true\\n\")\n";

/// A deleted file blocks nothing, since Git just writes it again.
const CHANGED: &str = "git -c safe.directory='*' diff --name-only --diff-filter=MT -z HEAD";

fn check(repo: &Repo) -> Outcome {
    super::require_installed()?;
    // The edit may then be that release's, which `update/refused` judges.
    if lifecycle::earlier_release().is_some() {
        return Ok(());
    }
    let git = Command::shell(CHANGED).env("GIT_OPTIONAL_LOCKS", "0").cwd(&plugin::folder());
    let changed = git.run_may_fail()?;
    // A0 writes the plugin's state itself, and `layout/runtime-state` says not to commit that.
    for path in changed.text().split('\0').filter(|it| !it.is_empty() && State::of(it).is_none()) {
        let message = format!(
            "the plugin changes `{path}`, which Git tracks, so A0 will refuse each update that \
             changes it too"
        );
        let help = "write to a file that Git ignores; if only its mode changes, commit that mode";
        repo.report(Finding::new(message).in_file(path).help(help));
    }
    Ok(())
}
