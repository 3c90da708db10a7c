use a0kit_gherkin::{Scenario, StepKind};
use a0kit_sdk::{Outcome, Repo, Rule};

use super::{FEATURE, SOUND};
use crate::features::{self, with_kinds};

pub const RULE: Rule = Rule {
    id: "bdd/empty-scenario",
    summary: "A scenario has no steps or no outcome step",
    explanation: "\
Such a scenario counts as passed though it checks nothing. Give it a `Then` step that says what a \
user sees. A step written with `*` may be an outcome, and is taken for one.

A step whose keyword is misspelt, as `then` is, is read as the scenario's description when it \
comes first. An outline whose examples have no rows is reported too; a skipped scenario is not.",
    levels: super::RECOMMENDED,
    enforces: &["REQ-SBE-004", "DEC-061"],
    bad: &[(
        FEATURE,
        "Feature: Sharing\n  Scenario: A link is copied\n    When I share the chat\n",
    )],
    good: &[(FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    for file in &features::any(repo)?.files {
        for (rule, scenario) in file.feature.all_scenarios() {
            if let Some((message, help)) =
                fault(scenario).filter(|_| !file.is_skipped(rule, scenario))
            {
                repo.report(file.finding(&scenario.header, message).help(help));
            }
        }
    }
    Ok(())
}

fn fault(scenario: &Scenario) -> Option<(&'static str, &'static str)> {
    let Scenario { steps, examples, .. } = scenario;
    if steps.is_empty() {
        let help = "add steps, each starting with a keyword such as `When` or `Then`";
        Some(("this scenario has no steps, so it passes whatever the plugin does", help))
    } else if !with_kinds(steps)
        .any(|(_, kind)| matches!(kind, StepKind::Outcome | StepKind::Unknown))
    {
        Some(("this scenario checks no outcome", "add a `Then` step that says what the user sees"))
    } else if !examples.is_empty() && examples.iter().all(|examples| examples.table.len() < 2) {
        Some((
            "this outline has no examples, so it never runs",
            "add a row below the names of the columns",
        ))
    } else {
        None
    }
}
