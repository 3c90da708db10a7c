use a0kit_sdk::{Outcome, Repo, Rule};

use super::{FEATURE, SOUND};
use crate::features;

pub const RULE: Rule = Rule {
    id: "bdd/syntax",
    summary: "A feature file is not Gherkin, in any of its languages",
    explanation: "\
None of the file's scenarios can run. The rule reads every `.feature` under `tests/e2e/features/` \
with the parser that runs them, and reports the first fault in each.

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
