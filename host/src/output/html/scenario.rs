//! A scenario, with what each of its steps showed.

use maud::{Markup, html};

use super::conversation::conversations;
use super::evidence::Evidence;
use super::parts::badge;
use crate::output::summary::{self, Feature};
use crate::report::{PluginReport, Scenario, Status, Step, StepEvidence};
use crate::util::escape::{inline, plain};

pub(super) fn feature(
    plugin: &PluginReport,
    feature: &Feature<'_>,
    evidence: &mut Evidence,
) -> Markup {
    let statuses = feature.scenarios.iter().map(|scenario| scenario.status);
    html! {
        div.feature {
            h3 { (inline(feature.name)) " " small { "case " (inline(feature.case)) " · " (summary::tally(statuses)) } }
            @for it in &feature.scenarios { (scenario(plugin, it, evidence)) }
        }
    }
}

fn scenario(plugin: &PluginReport, scenario: &Scenario, evidence: &mut Evidence) -> Markup {
    let mut files = scenario.evidence.clone();
    files.retain(|file| !scenario.steps.iter().any(|step| step.seen.evidence.contains(file)));
    let has_failed_step = scenario.steps.iter().any(|step| step.status >= Status::Error);
    html! {
        details.card data-status=(scenario.status) open[scenario.status > Status::Waived] {
            summary {
                (badge(scenario.status, &scenario.status.to_string())) " " b { (inline(&scenario.name)) }
                " " small { (inline(&summary::remark(scenario).unwrap_or_default())) }
            }
            p.place { (inline(&scenario.place.to_string())) }
            ol.steps { @for it in &scenario.steps { (step(plugin, it, scenario.reason.as_deref(), evidence)) } }
            @if let Some(reason) = scenario.reason.as_ref().filter(|_| !has_failed_step) { pre { (plain(reason)) } }
            (conversations(&scenario.conversations))
            (evidence.show(plugin, &files))
        }
    }
}

/// `reason` is why its scenario did not pass.
fn step(
    plugin: &PluginReport,
    step: &Step,
    reason: Option<&str>,
    evidence: &mut Evidence,
) -> Markup {
    let StepEvidence { evidence: files, printed, console, failed_requests, a0_log } = &step.seen;
    let failure = reason.filter(|_| step.status >= Status::Error);
    let failed_requests = failed_requests.join("\n");
    let logs = [
        ("printed", printed),
        ("console", console),
        ("failed requests", &failed_requests),
        ("A0's log", a0_log),
    ];
    let logs = Vec::from_iter(logs.into_iter().filter(|(_, text)| !text.trim().is_empty()));
    let heading = html! {
        span.text { (inline(&step.text)) } " "
        small {
            (step.status) " · " (summary::seconds(step.seconds))
            @for (label, _) in &logs { " · " (label) }
        }
    };
    html! {
        li class=(step.status) {
            @if failure.is_none() && files.is_empty() && logs.is_empty() { (heading) } @else {
                details open[failure.is_some()] {
                    summary { (heading) }
                    @if let Some(why) = failure { pre { (plain(why)) } }
                    (evidence.show(plugin, files))
                    @for (label, text) in &logs { h4 { (label) } pre.log { (plain(text.trim_end())) } }
                }
            }
        }
    }
}
