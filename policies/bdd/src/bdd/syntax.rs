use a0kit_sdk::{Outcome, Repo, Rule};

use super::{FEATURE, SOUND};
use crate::features;

pub const RULE: Rule = Rule {
    id: "bdd/syntax",
    summary: "A feature file is not Gherkin, or has steps that Gherkin ignores",
    explanation: "\
The rule reads every `.feature` under `tests/e2e/features/` with the parser that runs them, and \
reports the first fault in each. If a file does not parse, none of its scenarios can run.

Gherkin takes any line that it does not know, directly under a header, for a description. So steps \
under `scenario:` or under no scenario never run, and neither does a first step that starts with \
`given`. Correct the keyword. If the line is prose, end it with a full stop.

A file is English unless a comment at its top says otherwise, as `# language: fr` does.",
    bad: &[(
        FEATURE,
        "Feature: Sharing\n  @skip(reason=\"no clipboard\")\n  Scenario: A link is copied\n",
    )],
    good: &[(FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    features::load(repo).faults.iter().for_each(|finding| repo.report(finding.clone()));
    Ok(())
}
