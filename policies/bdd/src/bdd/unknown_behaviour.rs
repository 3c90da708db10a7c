use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use super::{FEATURE, SOUND};
use crate::behaviours::{Citation, Id, SPEC, Specification, citations};
use crate::features;

pub const RULE: Rule = Rule {
    id: "bdd/unknown-behaviour",
    summary: "A scenario cites a behaviour that is defined nowhere",
    explanation: "\
A mistyped or outdated id makes a scenario seem to cover what it does not. Correct it, or define \
the behaviour in `docs/spec/behaviour-spec.md`. A part such as `BEH-3a` is known when `BEH-3` is.",
    levels: super::HOUSE_STYLE,
    enforces: &["DEC-066"],
    bad: &[(SPEC, "### BEH-10: A link is copied\n"), (FEATURE, SOUND)],
    good: &[(SPEC, "### BEH-1: A link is copied\n"), (FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (specification, features) = (Specification::load(repo)?, features::any(repo)?);
    let is_known = |id: &Id| {
        let mut defined = specification.defined().iter().map(|definition| definition.first);
        defined.any(|known| {
            known == *id || known.number == id.number && known.part.and(id.part).is_none()
        })
    };
    for Citation { file, mention, .. } in citations(&features) {
        if let Some(id) = [mention.first, mention.last].into_iter().find(|id| !is_known(id)) {
            let finding = Finding::new(format!("{id} is defined nowhere, so this covers nothing"));
            let help = format!("correct the id, or define it in `{SPEC}`");
            repo.report(finding.span(&file.path, mention.span).help(help));
        }
    }
    Ok(())
}
