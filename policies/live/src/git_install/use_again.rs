use a0kit_sdk::live::lifecycle;
use a0kit_sdk::{Outcome, Repo, Rule, Stage, skip};
use syntax::NotInGit;

use crate::repeated_use;

pub const RULE: Rule = Rule {
    id: "git-install/use",
    summary: "The plugin works from its zip, and not from a clone",
    explanation: "\
Users who install from the hub get a clone, and nothing runs your `build` for them. If the zip holds \
a build output, or the clone holds a `config.json`, a0kit repeats the automatic use on the clone. \
Otherwise both have the same files, and the rule is skipped.

Commit what the build makes, or make it in the `install` hook. If you publish only the zip, set \
`git-install: off` under `rules`.",
    bad: &[HANDLER, BUILT, (".gitignore", "words.py\n"), ("a0kit.yml", "build_outputs: [words.py]\n")],
    good: &[HANDLER, BUILT, (".gitignore", "extra.js\n"), ("extra.js", "\n"), GOOD_CONFIG],
    stage: Stage::GitInstall,
    check,
    ..repeated_use::RULE
};

const HANDLER: (&str, &str) = ("api/greet.py", "from usr.plugins.demo.words import HELLO\n");
const BUILT: (&str, &str) = ("words.py", "HELLO = \"Hello\"\n");
const GOOD_CONFIG: (&str, &str) = ("a0kit.yml", "build_outputs: [extra.js]\n");

fn check(repo: &Repo) -> Outcome {
    super::require_installed()?;
    let NotInGit { built, uncommitted } = NotInGit::load(repo);
    let has_config = repo.exists("config.json") && !uncommitted.contains("config.json");
    if built.is_empty() && !has_config {
        return skip("a clone has the same files as the zip, which has been used");
    }
    if lifecycle::next_step().is_none() {
        let help = match built.is_empty() {
            true => "remove `config.json` from Git, since it replaces the defaults for every user",
            false => "commit what the build makes, or make it in the `install` hook",
        };
        repeated_use::report(repo, "installed from Git", help, repeated_use::findings()?);
    }
    Ok(())
}
