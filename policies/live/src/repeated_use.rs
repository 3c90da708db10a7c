//! What the automatic use finds when a0kit repeats it after a change of state.

use a0kit_sdk::live::lifecycle::{self, HookEnding, HookRun};
use a0kit_sdk::live::tracer::{self, Exception};
use a0kit_sdk::live::{AFTER_USE, CallError, PREPARES, USES_AGENT};
use a0kit_sdk::{Finding, Outcome, Place, Repo, Rule, Stop, skip};

use crate::hook;

pub const RULE: Rule = Rule { attributes: &[AFTER_USE, PREPARES, USES_AGENT], ..Rule::STATIC };

/// Those of the last use.
pub fn findings() -> Outcome<Vec<Finding>> {
    findings_of(lifecycle::uses().pop().unwrap_or_default())
}

pub fn findings_of(runs: Vec<HookRun>) -> Outcome<Vec<Finding>> {
    if runs.is_empty() {
        return skip("no rule of the automatic use is selected");
    }
    let mut findings = Vec::new();
    for run in runs {
        if let HookEnding::GaveUp(why) = run.ending {
            return Err(Stop::Other(format!("`{}`: {why}", run.path)));
        }
        findings.extend(run.findings.into_iter().map(hook::to_finding));
    }
    Ok(findings)
}

/// What the plugin has raised since the last call. The automatic use excuses some of it, because it
/// does not know what has changed.
pub fn exceptions() -> Outcome<Vec<Exception>> {
    match tracer::take() {
        Err(CallError::Unavailable(_)) => Ok(Vec::new()),
        events => Ok(events?.exceptions),
    }
}

/// A finding at the plugin's line that raised.
pub fn raised(repo: &Repo, exception: &Exception) -> Finding {
    let name = lifecycle::plugin_name();
    let finding = Finding::new(format!("`{}` raises {exception}", exception.entry_point));
    match exception.frame_in(&name) {
        Some(frame) => frame.place(finding, repo, &name),
        None => finding,
    }
}

pub fn is_same(a: &Finding, b: &Finding) -> bool {
    let is_same_line = a.place != Place::WholeFile && (&a.path, &a.place) == (&b.path, &b.place);
    is_same_line || a.message.lines().next() == b.message.lines().next()
}

/// Reports the first finding at each line. `situation` starts its sentence.
pub fn report(
    repo: &Repo,
    situation: &str,
    help: &str,
    findings: impl IntoIterator<Item = Finding>,
) {
    let mut reported: Vec<Finding> = Vec::new();
    for finding in findings {
        if !reported.iter().any(|earlier| is_same(earlier, &finding)) {
            let message = format!("{situation}, {}", finding.message);
            repo.report(Finding { message, ..finding.clone() }.help(help));
            reported.push(finding);
        }
    }
}
