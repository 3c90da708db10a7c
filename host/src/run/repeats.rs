//! Keeps a rule that runs in several stages, or twice in one, from saying the same again.

use crate::finding::Finding;
use crate::report::{RuleResult, Status};
use crate::rule::{After, Rule};
use crate::wasm::{Outcome, Reported, Spot, Stop};

/// The outcome without the findings that are in `results`. A rule that has only those is skipped.
pub(super) fn without(
    mut outcome: Outcome,
    rule: &Rule,
    case: Option<&str>,
    results: &[RuleResult],
) -> Outcome {
    let own = || results.iter().filter(|it| it.rule == rule.id && it.case.as_deref() == case);
    let is_repeat = |new: &Reported| {
        let is_equal = |old: &Finding| (&old.message, &old.place.path) == (&new.message, &new.path);
        own().flat_map(|result| &result.findings).any(is_equal)
            || (rule.after() == After::Use && is_reported(new, results))
    };
    let had_findings = !outcome.findings.is_empty();
    outcome.findings.retain(|new| !is_repeat(new));
    if had_findings && outcome.findings.is_empty() {
        outcome.stop.get_or_insert(Stop::Skipped("an earlier stage has reported the same".into()));
    }
    outcome
}

/// Whether any live rule has reported this line, or these words. A doubt hides no certainty.
pub(super) fn is_reported(new: &Reported, results: &[RuleResult]) -> bool {
    let headline = new.message.lines().next().unwrap_or_default();
    let is_same = |old: &Finding| match new.spot {
        Spot::Position { line, .. } => (&old.place.path, old.place.line) == (&new.path, Some(line)),
        _ => old.message.lines().next().is_some_and(|line| line.ends_with(headline)),
    };
    let mut earlier = results.iter().filter(|it| it.case.is_some()).flat_map(|it| &it.findings);
    earlier.any(|old| is_same(old) && (old.lowered.is_none() || new.lowered.is_some()))
}

/// Adds a result. A rule has one for each stage of a case, so a second is joined with the first.
pub(super) fn add(mut new: RuleResult, results: &mut Vec<RuleResult>) {
    let is_first = |old: &&mut RuleResult| {
        (&old.rule, &old.stage, &old.case) == (&new.rule, &new.stage, &new.case)
    };
    let Some(old) = results.iter_mut().find(is_first) else { return results.push(new) };
    old.findings.append(&mut new.findings);
    old.conversations.append(&mut new.conversations);
    if old.status == Status::Skipped || old.status.with_rule(new.status) > old.status {
        (old.status, old.reason, old.broke) = (new.status, new.reason, new.broke);
    }
}
