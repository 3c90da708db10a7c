//! Whether a report proves that one very zip passed a full run against a real A0.

use std::collections::BTreeSet;

use crate::report::{PluginReport, Report, Status, Verdict};
use crate::stage::{self, CHECK};
use crate::util::digest::Digest;

pub(crate) struct Attestation<'a> {
    pub digest: Digest,
    /// The runs in which this zip was the package.
    pub runs: Vec<&'a PluginReport>,
    /// Empty when the report vouches for the zip.
    pub objections: Vec<String>,
}

/// Each of the zip's runs must have passed, and one of them must be a full one on a real A0.
pub(crate) fn attest(report: &Report, digest: Digest) -> Attestation<'_> {
    let packages = || {
        report.plugins.iter().filter_map(|plugin| Some((plugin, plugin.package.as_ref()?.digest)))
    };
    let runs: Vec<_> =
        packages().filter(|&(_, it)| it == digest).map(|(plugin, _)| plugin).collect();
    let mut objections = Vec::new();
    if report.request.command != "run" {
        objections.push(format!(
            "the report comes from `a0kit {}`, not from `a0kit run`",
            report.request.command
        ));
    }
    if let flags @ [_, ..] = &report.request.narrowing_flags()[..] {
        objections.push(format!("the run was narrowed by `{}`", flags.join(" ")));
    }
    if let Some(shard) = report.request.shard.filter(|shard| shard.count > 1) {
        objections.push(format!(
            "the report is only shard {}/{}: merge them all first",
            shard.index, shard.count
        ));
    }
    // A run that stopped before packaging, on another image, speaks against the zip too.
    let related =
        report.plugins.iter().filter(|plugin| runs.iter().any(|run| run.path == plugin.path));
    if let Some(verdict) = related.map(|run| run.verdict).max().filter(|&it| it != Verdict::Pass) {
        objections.push(format!("its verdict is `{verdict}`"));
    }
    match runs.iter().map(|run| gaps(run)).min_by_key(Vec::len) {
        Some(gaps) => objections.extend(gaps),
        None => objections.push(match packages().collect::<Vec<_>>()[..] {
            [(_, tested)] => format!("another zip was tested, {}", tested.short()),
            _ => "no run in the report installed this zip".into(),
        }),
    }
    Attestation { digest, runs, objections }
}

/// What keeps a run from being a full one on a real A0.
fn gaps(run: &PluginReport) -> Vec<String> {
    let mut gaps = Vec::new();
    match &run.target {
        Some(target) if target.stand_in => {
            gaps.push("it ran on the stand-in, not a real A0".into())
        }
        Some(target) if target.image_digest.is_some() => {}
        _ => gaps.push("it did not run in a container that a0kit started".into()),
    }
    let judged = |stage: &str, case: Option<&str>| {
        run.results
            .iter()
            .any(|it| it.stage == stage && it.case.as_deref() == case && it.ran_to_its_end())
    };
    if !judged(CHECK, None) {
        gaps.push("no static rule ran".into());
    }
    let cases: BTreeSet<_> = run.stages.iter().filter_map(|stage| stage.case.as_deref()).collect();
    if cases.is_empty() {
        gaps.push("no case ran".into());
    }
    for case in cases {
        let required = stage::all().filter(|stage| stage.is_required).map(|stage| stage.name);
        let unjudged = required.filter(|stage| !judged(stage, Some(case)));
        gaps.extend(unjudged.map(|stage| format!("no rule judged `{stage}` in case `{case}`")));
    }
    if !run.scenarios.is_empty() && run.scenarios.iter().all(|it| it.status == Status::Skipped) {
        gaps.push("it has scenarios, and none of them ran".into());
    }
    gaps
}
