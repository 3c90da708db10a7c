use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};

use super::{FEATURE, SOUND};
use crate::behaviours::{SPEC, Specification, TRACE, citations};
use crate::features;

pub const RULE: Rule = Rule {
    id: "bdd/unexercised-behaviour",
    summary: "A behaviour is covered only on paper: no scenario that runs cites it",
    explanation: "\
`docs/spec/e2e.feature.md` is never run, and neither is a skipped scenario, so the behaviour can \
break without a red run. Write its scenario under `tests/e2e/features/` and cite the id in its \
title, a tag or a comment.

If another kind of test covers it, waive the finding and name that test.",
    levels: super::HOUSE_STYLE,
    enforces: &["DEC-060", "DEC-066"],
    bad: &[
        (SPEC, "- BEH-1: copies\n- BEH-2: confirms\n"),
        (TRACE, "Covers BEH-1..2\n"),
        (FEATURE, SOUND),
    ],
    good: &[(SPEC, "- BEH-1: copies\n"), (TRACE, "Covers BEH-1\n"), (FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (specification, features) = (Specification::load(repo)?, features::all(repo)?);
    if !features.files.iter().flat_map(|file| file.blocks()).any(|block| block.runs) {
        return skip("no scenario runs");
    }
    let citations = citations(&features);
    for definition in specification.defined() {
        let id = definition.first;
        let citing: Vec<_> =
            citations.iter().filter(|citation| citation.mention.covers(id)).collect();
        if !citing.iter().any(|citation| citation.runs)
            && (!citing.is_empty() || specification.traces(id)?)
        {
            let finding = Finding::new(format!(
                "no scenario that runs cites {id}, so it can break unnoticed"
            ));
            let help = format!("write one, with `# {id}` after its title");
            repo.report(finding.span(SPEC, definition.span.clone()).help(help));
        }
    }
    Ok(())
}
