//! Completes a report, so that it accounts for every rule.

use crate::check::Subject;
use crate::error::Error;
use crate::report::{PluginReport, StageResult, Status};
use crate::stage::{self, CHECK};
use crate::wasm::{Outcome, Stop};

/// Lists each stage and each rule that has not run as skipped, for `reason`: those of a case, or
/// with none those of the check.
pub(super) fn skip_rest(
    subject: &Subject,
    report: &mut PluginReport,
    case: Option<&str>,
    reason: &str,
) {
    for stage in if case.is_some() { stage::names() } else { vec![CHECK] } {
        let is_here =
            |its_stage: &str, its_case: Option<&str>| (its_stage, its_case) == (stage, case);
        let rules = subject.rules_in(stage);
        let is_listed = report.stages.iter().any(|it| is_here(&it.stage, it.case.as_deref()));
        if !is_listed && (case.is_some() || !rules.is_empty()) {
            let (case, stage) = (case.map(String::from), stage.into());
            report.stages.push(StageResult { case, stage, status: Status::Skipped, seconds: 0.0 });
        }
        for selected in rules {
            let mut own = report.results.iter().filter(|it| it.rule == selected.rule().id);
            if !own.any(|it| is_here(&it.stage, it.case.as_deref())) {
                let skipped = Outcome::stopped(Stop::Skipped(reason.into()));
                report.results.extend(subject.judge(selected, skipped, stage, case));
            }
        }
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
