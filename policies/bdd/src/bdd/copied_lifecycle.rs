use a0kit_gherkin::{Scenario, StepKind};
use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::paths;

use super::{FEATURE, SOUND};
use crate::features::{self, with_kinds};

pub const RULE: Rule = Rule {
    id: "bdd/copied-lifecycle",
    summary: "The repository restates common scenarios or runner configuration",
    explanation: "\
a0kit boots A0, installs the plugin, checks that it is listed, uninstalls it and runs the \
features. A repository's own copy of any of that goes stale and proves nothing about the plugin.

The rule reports a scenario whose only outcomes are that the plugin is installed, listed, enabled \
or gone (in English), a Playwright configuration for the features, and a `bdd-fixtures` module.",
    levels: super::HOUSE_STYLE,
    enforces: &["REQ-SBE-005", "DEC-062"],
    bad: &[(FEATURE, "Feature: Set-up\n  Scenario: Install\n    Then the plugin is listed\n")],
    good: &[(FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

const STATES: [&str; 7] =
    ["installed", "uninstalled", "listed", "enabled", "removed", "deleted", "gone"];
/// With `STATES`, all that a claim about the lifecycle alone is made of.
const FILLER_WORDS: &str = "the plugin plugins is should be not no longer as in from and list \
    panel a0 agent zero successfully cleanly";

fn check(repo: &Repo) -> Outcome {
    for file in &features::load(repo).files {
        for (_, scenario) in file.feature.all_scenarios().filter(|(_, scenario)| restates(scenario))
        {
            let finding =
                file.finding(&scenario.header, "this scenario only repeats what every run checks");
            repo.report(finding.help("delete it, or have it check what the plugin does"));
        }
    }
    for entry in repo.entries().iter().filter(|entry| configures_runner(repo, &entry.path)) {
        let finding =
            Finding::new("this file sets up the runner, which a0kit supplies and keeps up to date");
        repo.report(finding.at(&entry.path, 1, 1).help("delete it"));
    }
    Ok(())
}

fn restates(scenario: &Scenario) -> bool {
    let is_common = |text: &str| {
        let text = text.to_lowercase();
        let words: Vec<_> = text.split_whitespace().collect();
        words.contains(&"plugin")
            && words.iter().any(|word| STATES.contains(word))
            && words.iter().all(|word| {
                STATES.contains(word) || FILLER_WORDS.split(' ').any(|glue| glue == *word)
            })
    };
    let mut outcomes =
        with_kinds(&scenario.steps).filter(|&(_, kind)| kind == StepKind::Outcome).peekable();
    outcomes.peek().is_some() && outcomes.all(|(step, _)| is_common(&step.text.text))
}

fn configures_runner(repo: &Repo, path: &str) -> bool {
    let is_own = || !path.split('/').any(|folder| matches!(folder, "_testkit" | "node_modules"));
    match paths::file_name(path).rsplit_once('.') {
        Some(("bdd-fixtures", _)) => is_own(),
        Some(("playwright.config", _)) if is_own() => {
            path.starts_with("tests/e2e/")
                || repo.text_lossy(path).is_ok_and(|text| text.contains("playwright-bdd"))
        }
        _ => false,
    }
}
