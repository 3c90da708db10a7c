use a0kit_sdk::live::KEPT;
use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

use super::{keeps, packages};

pub const RULE: Rule = Rule {
    id: "residue/kept",
    summary: "Something stays because `keeps` names it",
    explanation: "\
`keeps` in `a0kit.yml` hides files and packages from the other residue rules. This rule lists what it \
hid, each with its reason, so that a reader of the summary or of `a0kit audit` sees what the plugin \
leaves with its users. It never fails a run.",
    levels: Levels::all(Level::Warn),
    enforces: &["DEC-029"],
    bad: &[
        ("a0kit.yml", KEEPS),
        ("hooks.py", "def install():\n    open(\"/a0/usr/demo.db\", \"w\").close()\n"),
    ],
    good: &[("a0kit.yml", KEEPS)],
    attributes: &[KEPT],
    check,
    ..super::RESIDUE
};

const KEEPS: &str = "keeps:\n  - { path: /a0/usr/demo.db, reason: It holds the user's notes. }\n";

fn check(repo: &Repo) -> Outcome {
    let paths = keeps::paths(repo)?;
    for (index, keep) in paths.iter().enumerate() {
        let first_keep = |path: &str| paths.iter().position(|keep| keep.covers.matches(path));
        for leftover in super::leftovers(repo)?.among(|path| first_keep(path) == Some(index)) {
            repo.report(leftover.finding().lower(&keep.reason));
        }
    }
    if !keeps::packages(repo)?.is_empty() {
        for (package, reason) in packages::undeclared(repo)? {
            if let Some(reason) = reason {
                repo.report(Finding::new(packages::describe(&package).message).lower(reason));
            }
        }
    }
    Ok(())
}
