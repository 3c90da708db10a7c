use a0kit_gherkin::{Scenario, StepKind};
use a0kit_sdk::{Outcome, Repo, Rule};

use super::{FEATURE, SOUND};
use crate::features::{self, is_skip, with_kinds};

pub const RULE: Rule = Rule {
    id: "bdd/empty-scenario",
    summary: "A scenario has no steps or no outcome step, or a feature has no scenario",
    explanation: "\
Such a scenario counts as passed though it checks nothing. Give it a `Then` step that says what a \
user sees. A step written with `*` may be an outcome, and is taken for one.

An outline whose examples have no rows never runs, so it is reported too. A skipped scenario is \
not. In the profiles `plugin` and `hub`, steps without an outcome are only a warning.",
    enforces: &["REQ-SBE-004", "DEC-061"],
    bad: &[(
        FEATURE,
        "Feature: Sharing\n  Scenario: A link is copied\n    When I share the chat\n",
    )],
    good: &[(FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

const NO_OUTCOME: &str = "this scenario checks no outcome";

fn check(repo: &Repo) -> Outcome {
    let needs_outcome = !matches!(&*repo.profile(), "plugin" | "hub");
    for file in &features::any(repo)?.files {
        let feature = &file.feature;
        if feature.all_scenarios().next().is_none() && !feature.tags.iter().any(is_skip) {
            let finding = file.finding(&feature.header, "this feature has no scenario to run");
            repo.report(finding.help("add a line such as `Scenario: It works`, with steps"));
        }
        for (rule, scenario) in feature.all_scenarios() {
            if let Some((message, help)) =
                fault(scenario).filter(|_| !file.is_skipped(rule, scenario))
            {
                let finding = file.finding(&scenario.header, message).help(help);
                repo.report(match message == NO_OUTCOME && !needs_outcome {
                    true => finding.lower("its other steps run, and may fail"),
                    false => finding,
                });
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
    } else if !examples.is_empty() && examples.iter().all(|examples| examples.table.len() < 2) {
        Some((
            "this outline has no examples, so it never runs",
            "add a row below the names of the columns",
        ))
    } else if !with_kinds(steps)
        .any(|(_, kind)| matches!(kind, StepKind::Outcome | StepKind::Unknown))
    {
        Some((NO_OUTCOME, "add a `Then` step that says what the user sees"))
    } else {
        None
    }
}
