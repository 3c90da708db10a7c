use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::settings;

use super::{FEATURE, SOUND};
use crate::features::{self, FOLDER, FeatureFile};

pub const RULE: Rule = Rule {
    id: "bdd/no-features",
    summary: "No scenario runs",
    explanation: "\
Installing and uninstalling show that a plugin does no harm, not that it works. Put at least one \
scenario in a `.feature` file anywhere under `tests/e2e/features/`. Skipped scenarios and outlines \
without examples do not count.

This is only a warning for a repository whose `devkit_major` is 1, or whose `.devkit.yml` does not \
set it.",
    levels: super::STANDARD_ONLY,
    enforces: &["REQ-BEH-001", "DEC-069"],
    bad: &[(FEATURE, "Feature: Sharing\n")],
    good: &[(FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let runs = |file: &FeatureFile| {
        file.feature.all_scenarios().any(|(rule, scenario)| file.runs(rule, scenario))
    };
    if features::all(repo)?.files.iter().any(runs) {
        return Ok(());
    }
    let finding = Finding::new("no scenario runs, so nothing shows that the plugin works");
    let finding = match features::paths(repo).next() {
        Some(path) => finding.at(path, 1, 1).help("add a scenario that is not skipped"),
        None => finding
            .in_file(FOLDER.trim_end_matches('/'))
            .help(format!("write one in a `.feature` file in `{FOLDER}`")),
    };
    let major = repo.setting::<Option<u32>>("devkit_major")?.flatten();
    let is_first_major = major.map_or(settings::devkit_file(repo).is_some(), |major| major < 2);
    repo.report(match is_first_major && repo.profile() != "strict" {
        true => finding.lower("scenarios are mandatory from `devkit_major: 2` on"),
        false => finding,
    });
    Ok(())
}
