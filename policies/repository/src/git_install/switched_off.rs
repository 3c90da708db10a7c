use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::NotInGit;

const SWITCH: &str = ".toggle-0";

pub const RULE: Rule = Rule {
    id: "git-install/switched-off",
    summary: "Installed from Git, the plugin arrives switched off",
    explanation: "\
A0 writes `.toggle-0` into a plugin's folder when you switch the plugin off. Your zip leaves that \
file out, but the hub installs a clone. If the file is committed, every user who installs from the \
hub gets a plugin that does nothing.

Remove it with `git rm --cached .toggle-0`, and add `.toggle-*` to `.gitignore`.",
    bad: &[("plugin.yaml", "name: demo\n"), (SWITCH, "")],
    good: &[("plugin.yaml", "name: demo\n"), (".gitignore", ".toggle-*\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    if is_reported(repo, SWITCH) {
        let message =
            "a clone holds `.toggle-0`, so users who install from Git get the plugin switched off";
        let help = "remove it from Git, and add `.toggle-*` to `.gitignore`";
        repo.report(Finding::new(message).at(SWITCH, 1, 1).help(help));
    }
    Ok(())
}

/// Whether this rule reports the file. A0 clones only a plugin that is at the root.
pub fn is_reported(repo: &Repo, path: &str) -> bool {
    path == SWITCH
        && repo.exists(SWITCH)
        && repo.plugin_dir().is_ok_and(str::is_empty)
        && !NotInGit::load(repo).uncommitted.contains(SWITCH)
}
