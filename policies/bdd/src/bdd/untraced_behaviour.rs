use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::behaviours::{SPEC, Specification, TRACE, citations};
use crate::features;

pub const RULE: Rule = Rule {
    id: "bdd/untraced-behaviour",
    summary: "A defined `BEH-n` is neither covered nor tracked as skipped",
    explanation: "\
The plugin promises a behaviour that nothing tests, and nothing says why. Cite its id after the \
title of a scenario, as in `Scenario: A link is copied  # BEH-1`, in a feature file or in \
`docs/spec/e2e.feature.md`; or list it there as skipped, with the reason.

An id is defined in `docs/spec/behaviour-spec.md`, by a heading or at the start of a list item, a \
table row or a line, unless it is struck out or marked as withdrawn. `BEH-1..3` and `BEH-1/2/3` \
cite three. A passing mention in prose covers nothing.",
    levels: super::STANDARD_ONLY,
    enforces: &["DEC-066"],
    bad: &[(SPEC, "### BEH-1: A link is copied\n"), (TRACE, "Nobody tests BEH-1.\n")],
    good: &[
        (SPEC, "### BEH-1: A link is copied\n"),
        (TRACE, "Scenario: A link is copied  # BEH-1\n"),
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (specification, features) = (Specification::load(repo)?, features::all(repo)?);
    let citations = citations(&features);
    for definition in specification.defined() {
        let id = definition.first;
        if !specification.traces(id)?
            && !citations.iter().any(|citation| citation.mention.covers(id))
        {
            let finding = Finding::new(format!("nothing tests {id}, and nothing says why"));
            let help = format!(
                "add `# {id}` to the title of its scenario, or list it as skipped in `{TRACE}`"
            );
            repo.report(finding.span(SPEC, definition.span.clone()).help(help));
        }
    }
    Ok(())
}
