use a0kit_sdk::live::{lifecycle, plugin};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stage};

use crate::{excerpt, install};

pub const RULE: Rule = Rule {
    id: "git-install/refused",
    summary: "A0 refuses to install the plugin from Git, or it arrives switched off",
    explanation: "\
The hub installs a plugin by cloning its repository. A clone lacks what Git ignores and what `build` \
makes, and it has committed files that the zip leaves out, such as a `.toggle-0`. a0kit makes a \
repository of the files that a clone would hold, and gives it to A0's Git installer.

The rule fails if A0 refuses, or lists the plugin as disabled. The zip has been installed and \
removed before, so an `install` hook that works only once fails here too.",
    bad: &[(".toggle-0", "")],
    good: &[(".gitignore", ".toggle-*\n"), (".toggle-0", "")],
    stage: Stage::GitInstall,
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    if let Some(refusal) = lifecycle::refusal("install") {
        let headline = "A0 refused to install the plugin from Git";
        let mut finding = excerpt::traceback(headline, &refusal, |it| install::in_repo(repo, it));
        finding.path = finding.path.or(repo.exists("hooks.py").then(|| "hooks.py".into()));
        let help = "commit each file that `install` needs, and let it work after an uninstall too";
        return offline::report(repo, [finding.help(help)]);
    }
    if !plugin::is_enabled()? {
        let finding = Finding::new("installed from Git, the plugin arrives switched off");
        repo.report(match repo.exists(".toggle-0") {
            true => finding.at(".toggle-0", 1, 1).help("remove this file, and let Git ignore it"),
            false => finding
                .in_file("hooks.py")
                .help("leave the switch to the user")
                .lower("its `install` hook may switch it off on purpose"),
        });
    }
    Ok(())
}
