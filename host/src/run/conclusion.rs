//! Completes a report, so that it accounts for every rule.

use crate::check::{Selected, Subject};
use crate::error::Error;
use crate::report::{PluginReport, RuleResult, StageResult, Status};
use crate::rule::Level;
use crate::stage::{CHECK, Stage};
use crate::wasm::{Outcome, Stop};

/// Lists each of the stages that has not run in a case as skipped, with its rules, for `reason`.
pub(super) fn skip_rest(
    subject: &Subject,
    report: &mut PluginReport,
    case: &str,
    stages: &[Stage],
    reason: &str,
) {
    for stage in subject.stages_of(stages) {
        list_stage(report, Some(case), stage.name);
        skip_rules(subject, report, case, &stage, reason);
    }
}

/// The same for the static rules.
pub(super) fn skip_check(subject: &Subject, report: &mut PluginReport, reason: &str) {
    for selected in subject.rules_in(CHECK) {
        list_stage(report, None, CHECK);
        list_rule(subject, report, selected, (None, CHECK), reason);
    }
}

/// A rule that would only have joined an optional stage has lost nothing by that.
pub(super) fn skip_rules(
    subject: &Subject,
    report: &mut PluginReport,
    case: &str,
    stage: &Stage,
    reason: &str,
) {
    let rules = subject.rules_in(stage.name).into_iter();
    for selected in rules.filter(|it| stage.is_required || it.rule().stage == stage.name) {
        list_rule(subject, report, selected, (Some(case), stage.name), reason);
    }
}

fn list_stage(report: &mut PluginReport, case: Option<&str>, stage: &str) {
    if !report.stages.iter().any(|it| (it.case.as_deref(), &*it.stage) == (case, stage)) {
        let (case, stage) = (case.map(String::from), stage.into());
        report.stages.push(StageResult { case, stage, status: Status::Skipped, seconds: 0.0 });
    }
}

fn list_rule(
    subject: &Subject,
    report: &mut PluginReport,
    selected: &Selected,
    (case, stage): (Option<&str>, &str),
    reason: &str,
) {
    let mut own = report.results.iter().filter(|it| it.rule == selected.rule().id);
    if !own.any(|it| (it.case.as_deref(), &*it.stage) == (case, stage)) {
        let skipped = Outcome::stopped(Stop::Skipped(reason.into()));
        report.results.extend(subject.judge(selected, skipped, stage, case));
    }
}

/// Having run no rule is no pass.
pub(super) fn conclude(subject: &Subject, report: &mut PluginReport) {
    let live = || report.results.iter().filter(|result| result.case.is_some());
    let has_failed = report.stages.iter().any(|stage| stage.status == Status::Fail);
    if let Some(first) = live().next()
        && live().all(|result| result.status == Status::Skipped)
        && !has_failed
    {
        let reason = first.reason.as_deref().unwrap_or_default();
        let error =
            Error::no_verdict(format!("every rule was skipped; the first one because {reason}"));
        report.error.get_or_insert(error.help("choose other rules with `--only` or `--profile`"));
    }
    subject.conclude(report);
}

/// Whether each live rule that did not pass vouches that no other plugin can have caused that.
pub(super) fn has_only_own_faults(subject: &Subject, report: &PluginReport) -> bool {
    let is_own = |result: &RuleResult| {
        let mut rules = subject.rules.iter().map(Selected::rule);
        let Some(rule) = rules.find(|rule| rule.id == result.rule) else { return false };
        let mut errors =
            result.findings.iter().filter(|it| it.level == Level::Error && it.waived.is_none());
        rule.is_static() || !result.broke && errors.all(|it| rule.is_self_contained(&it.message))
    };
    let mut failures = report.results.iter().filter(|result| result.status >= Status::Error);
    report.error.is_none() && failures.all(is_own)
}
