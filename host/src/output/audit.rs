//! A stored report on one screen, and the answers of `audit --replay` and `audit --package`.

use std::fmt::Write;

use serde_json::Value;

use super::human::{BOLD, facts, labelled, last_line, paint, status_line};
use super::problem::Problem;
use super::summary::{self, Fact, count};
use crate::audit::{Attestation, Replay};
use crate::repo::Waiver;
use crate::report::{PluginReport, Report, RuleResult, Status, Verdict};
use crate::util::escape::inline;

/// What fits on a screen. `report convert` shows the rest.
const FINDINGS_SHOWN: usize = 3;
const CHANGES_SHOWN: usize = 12;

pub(crate) fn overview(report: &Report) -> String {
    let made = format!("a0kit {} {}", report.a0kit, report.request.command);
    let mut out = facts([("made by", made)].into_iter().chain(summary::of_report(report)));
    let is_notable = |plugin: &&PluginReport| {
        report.plugins.len() == 1
            || plugin.verdict != Verdict::Pass
            || !exemptions(plugin).is_empty()
    };
    for plugin in report.plugins.iter().filter(is_notable) {
        if report.plugins.len() > 1 {
            let _ = writeln!(out, "\n{BOLD}== {}{BOLD:#}", inline(&summary::title(plugin)));
        }
        out += &facts([provenance(plugin), exemptions(plugin)].concat());
        out += &failures(report, plugin);
        if let Some(error) = &plugin.error {
            out += &status_line(Status::Error, "stopped", &Problem::of_error(error).title);
        }
    }
    format!("{out}\n{}", last_line(report))
}

fn provenance(plugin: &PluginReport) -> Vec<Fact> {
    let commit = plugin.inputs.commit.clone().map(|commit| ("commit", commit));
    let read = ("rules read", count(plugin.inputs.files.len(), "file"));
    summary::setting(plugin).into_iter().chain(commit).chain([read]).collect()
}

/// All by which the repository softened its own verdict.
fn exemptions(plugin: &PluginReport) -> Vec<Fact> {
    let setting = |key| plugin.inputs.config.get(key).cloned().unwrap_or_default();
    let waivers: Vec<Waiver> = serde_json::from_value(setting("waivers")).unwrap_or_default();
    let waivers =
        waivers.into_iter().enumerate().map(|(index, Waiver { rule, reason, path, expires })| {
            let path = path.map(|path| format!(" in {path}")).unwrap_or_default();
            let until =
                if plugin.inputs.expired_waivers.contains(&index) { "expired on" } else { "until" };
            let expires = expires.map(|day| format!(", {until} {day}")).unwrap_or_default();
            ("waiver", format!("{rule}{path}{expires}: {reason}"))
        });
    let rules = setting("rules");
    let levels = rules.as_object().into_iter().flatten().filter_map(|(name, setting)| {
        let level = setting.as_str().or_else(|| setting.get("level").and_then(Value::as_str))?;
        Some(format!("{name} {level}"))
    });
    let levels = Some(levels.collect::<Vec<_>>().join(", ")).filter(|levels| !levels.is_empty());
    let baseline = plugin.inputs.baseline.map(|digest| ("baseline", digest.short()));
    let set = levels.map(|levels| ("levels", levels)).into_iter().chain(waivers).chain(baseline);
    set.chain(summary::allowances(plugin)).chain(summary::waived(plugin)).collect()
}

/// A rule that fails in the same way in several cases is shown once.
fn failures(report: &Report, plugin: &PluginReport) -> String {
    let failed = plugin.results.iter().filter(|result| result.status >= Status::Error);
    let keyed =
        failed.map(|it| ((it.status, &it.rule, &it.stage, causes(report, plugin, it)), &it.case));
    let blocks =
        summary::grouped(keyed).into_iter().map(|((status, rule, stage, causes), cases)| {
            let cases: String =
                cases.into_iter().flatten().map(|case| format!(", case {case}")).collect();
            let heading = format!("{rule} at stage {stage}{cases}");
            format!("\n{}{causes}", status_line(status, &status.to_string(), &heading))
        });
    blocks.collect()
}

fn causes(report: &Report, plugin: &PluginReport, result: &RuleResult) -> String {
    let mut problems = Problem::of_result(plugin, result);
    problems.retain(|problem| problem.status >= Status::Error);
    let shown = problems.iter().take(FINDINGS_SHOWN).map(|problem| match problem.place.path {
        Some(_) => ("at", format!("{}: {}", problem.place, problem.title)),
        None => ("because", problem.title.clone()),
    });
    let rest = problems.len().saturating_sub(FINDINGS_SHOWN);
    let rest =
        (rest > 0).then(|| ("and", format!("{rest} more; `a0kit report convert` shows all")));
    facts(shown.chain(rest).chain([("from", origin(report, plugin, result))]))
}

/// Two releases of a bundle may share a component, so only this plugin's bundles are searched.
fn origin(report: &Report, plugin: &PluginReport, result: &RuleResult) -> String {
    let digest = result.component.short();
    let mut bundles =
        report.bundles.iter().filter(|bundle| plugin.inputs.bundles.contains(&bundle.digest));
    let found = bundles.find_map(|bundle| {
        let component = bundle.components.iter().find(|it| it.digest == result.component)?;
        Some(format!(
            "component {} ({digest}) of bundle {} {}",
            component.name, bundle.name, bundle.version
        ))
    });
    found.unwrap_or_else(|| format!("{digest}, which is in no bundle, such as a plugin's own hook"))
}

pub(crate) fn replays(replays: &[Replay]) -> String {
    let mut out = String::new();
    for Replay { path, verdicts: [then, now], rules, inputs } in replays {
        let status = |status: &Option<Status>| status.map_or("not run".into(), |it| it.to_string());
        let changes = rules.iter().map(|(rule, [then, now])| match then == now {
            true => ("rule", format!("{rule} has other findings")),
            false => ("rule", format!("{rule} was {}, and is {}", status(then), status(now))),
        });
        out += &some_of(inputs.iter().map(|input| ("input", input.clone())).collect());
        out += &some_of(changes.collect());
        let (status, label, text) = match (rules.is_empty(), inputs.is_empty()) {
            (true, true) => (
                Status::Pass,
                "same",
                format!("the same static verdict, {now}, from the same inputs"),
            ),
            (true, false) => (
                Status::Pass,
                "same",
                format!("the same static verdict, {now}, though inputs differ"),
            ),
            _ if then == now => {
                (Status::Fail, "DIFFERS", format!("{now} as before, but with other results"))
            }
            _ => (Status::Fail, "DIFFERS", format!("the static verdict was {then}, and is {now}")),
        };
        out += &status_line(status, label, &format!("{path}: {text}"));
    }
    out
}

fn some_of(mut all: Vec<Fact>) -> String {
    let rest = all.drain(CHANGES_SHOWN.min(all.len())..).count();
    facts(all.into_iter().chain((rest > 0).then(|| ("and", format!("{rest} more")))))
}

pub(crate) fn attestation(
    zip: &str,
    Attestation { digest, runs, objections }: &Attestation<'_>,
) -> String {
    let mut out = facts([("zip", format!("{zip} ({digest})"))]);
    for run in runs {
        out += &facts([provenance(run), exemptions(run), summary::skipped(run)].concat());
    }
    for objection in objections {
        out += &labelled("but", &paint(Status::Fail, inline(objection)));
    }
    out + &match objections.is_empty() {
        true => {
            status_line(Status::Pass, "pass", "this very zip passed a full run against a real A0")
        }
        false => status_line(Status::Fail, "FAIL", "the report does not vouch for this zip"),
    }
}
