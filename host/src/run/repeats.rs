//! Keeps a rule that runs in several stages, or twice in one, from saying the same again.

use crate::finding::Finding;
use crate::report::{RuleResult, Status};
use crate::rule::{After, Rule};
use crate::stage::EXECUTE;
use crate::wasm::{Outcome, Reported, Spot, Stop};

/// What a plugin's stages have found so far, in all its cases.
#[derive(Default)]
pub(super) struct Seen {
    /// Each with its rule and its case.
    findings: Vec<(String, Option<String>, Finding)>,
    /// Whether one of the own rules of `execute` has passed. None until one has run.
    pub has_executed: Option<bool>,
}

impl Seen {
    pub(super) fn note(&mut self, rule: &Rule, result: &RuleResult) {
        let findings = result.findings.iter().cloned();
        self.findings.extend(findings.map(|it| (rule.id.clone(), result.case.clone(), it)));
        if rule.stage == EXECUTE.name {
            *self.has_executed.get_or_insert(false) |= result.status == Status::Pass;
        }
    }

    /// The outcome without the findings that are known. A rule that has only those is skipped.
    pub(super) fn news(&self, mut outcome: Outcome, rule: &Rule, case: Option<&str>) -> Outcome {
        let is_repeat = |new: &Reported| {
            let mut own =
                self.findings.iter().filter(|it| it.0 == rule.id && it.1.as_deref() == case);
            own.any(|(.., old)| (&old.message, &old.place.path) == (&new.message, &new.path))
                || (rule.after() == After::Use && self.has(new))
        };
        let had_findings = !outcome.findings.is_empty();
        outcome.findings.retain(|new| !is_repeat(new));
        if had_findings && outcome.findings.is_empty() {
            outcome
                .stop
                .get_or_insert(Stop::Skipped("an earlier stage has reported the same".into()));
        }
        outcome
    }

    /// Whether any rule has reported this line, or these words. A doubt hides no certainty.
    pub(super) fn has(&self, new: &Reported) -> bool {
        let headline = new.message.lines().next().unwrap_or_default();
        let is_same = |old: &Finding| match new.spot {
            Spot::Position { line, .. } => {
                (&old.place.path, old.place.line) == (&new.path, Some(line))
            }
            _ => old.message.lines().next().is_some_and(|line| line.ends_with(headline)),
        };
        let mut known = self.findings.iter();
        known.any(|(.., old)| is_same(old) && (old.lowered.is_none() || new.lowered.is_some()))
    }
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
