//! One page that needs no other file, no network and no script.

mod conversation;
mod evidence;

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::conversation::conversations;
use self::evidence::Evidence;
use super::fleet;
use super::problem::Problem;
use super::summary::{self, Fact, Feature};
use crate::report::{Call, PluginReport, Report, RuleResult, Status};
use crate::util::escape::{code_spans, inline, plain};

/// Should any text get past the escaping, the browser still runs and fetches nothing.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (verdict, conclusion) =
        (summary::verdict(report.verdict), inline(&summary::conclusion(report)));
    let mut evidence = Evidence::default();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "a0kit: " (verdict) " " (conclusion) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (badge(report.verdict.into(), verdict)) " " (conclusion) }
                    (facts(summary::of_report(report)))
                    @if let Some(table) = fleet::table(report) { (fleet_table(&table)) }
                }
                (filter(report))
                main { @for plugin in summary::gravest_first(report) { (section(plugin, &mut evidence)) } }
                footer { "a0kit " (inline(&report.a0kit)) }
            }
        }
    };
    writeln!(out, "{}", page.into_string())
}

fn fleet_table(table: &fleet::Table) -> Markup {
    html! {
        table {
            tr { @for heading in &table.header { th { (inline(heading)) } } }
            @for row in &table.rows {
                tr { @for cell in row {
                    td { @match cell.status { Some(it) => { (badge(it, &cell.text)) } None => { (prose(&cell.text)) } } }
                } }
            }
        }
    }
}

/// The style sheet hides every `data-status` but the chosen one.
fn filter(report: &Report) -> Markup {
    let statuses = report.plugins.iter().flat_map(|plugin| {
        let results = plugin.results.iter().map(|result| result.status);
        let scenarios = plugin.scenarios.iter().map(|scenario| scenario.status);
        results.chain(scenarios).chain(Problem::beside_rules(plugin).map(|problem| problem.status))
    });
    let mut groups = summary::grouped(statuses.map(|status| (status, ())));
    groups.sort_by_key(|&(status, _)| std::cmp::Reverse(status));
    html! {
        nav aria-label="Filter by status" {
            label { input #show-all type="radio" name="show" checked; " all" }
            @for (status, members) in groups {
                label { input id={ "show-" (status) } type="radio" name="show"; " " (status) " (" (members.len()) ")" }
            }
        }
    }
}

fn section(plugin: &PluginReport, evidence: &mut Evidence) -> Markup {
    let mut results: Vec<_> = plugin.results.iter().collect();
    results.sort_by_key(|result| std::cmp::Reverse(result.status));
    let commit = plugin.inputs.commit.clone().map(|commit| ("commit", commit));
    let about = [
        summary::ran(plugin),
        summary::allowances(plugin),
        summary::releases(plugin),
        summary::setting(plugin),
        Vec::from_iter(commit),
    ]
    .concat();
    let (loud, quiet) = results.split_at(results.partition_point(|it| it.status > Status::Skipped));
    html! {
        section {
            h2 { (badge(plugin.verdict.into(), summary::verdict(plugin.verdict))) " " (inline(&summary::title(plugin))) }
            (facts(about))
            (stages(plugin))
            @for it in Problem::beside_rules(plugin) { div.card data-status=(it.status) { (problem(&it)) } }
            @for it in loud { (result(plugin, it)) }
            @for it in summary::features(plugin) { (feature(plugin, &it, evidence)) }
            (evidence.show(plugin, &plugin.evidence))
            @for it in quiet { (result(plugin, it)) }
            @if !plugin.calls.is_empty() { (calls(&plugin.calls)) }
        }
    }
}

fn stages(plugin: &PluginReport) -> Markup {
    html! {
        @for (case, stages) in summary::cases(plugin) {
            div.stages {
                b { @match case { Some(case) => { "case " (inline(case)) } None => { "stages" } } }
                @for stage in stages {
                    span class={ "stage " (stage.status) } {
                        (inline(&stage.stage)) " " small { (stage.status) " · " (summary::seconds(stage.seconds)) }
                    }
                }
            }
        }
    }
}

fn result(plugin: &PluginReport, result: &RuleResult) -> Markup {
    let problems = Problem::of_result(plugin, result);
    let skipped = result.reason.as_ref().filter(|_| result.status == Status::Skipped);
    let heading = html! {
        (badge(result.status, &result.status.to_string())) " " b { (inline(&result.rule)) }
        @if let Some(case) = &result.case { " " small { "case " (inline(case)) } }
        @if let Some(reason) = skipped { " " small { (prose(reason)) } }
    };
    html! {
        @if problems.is_empty() && result.conversations.is_empty() {
            div.row data-status=(result.status) title=(inline(&result.summary)) { (heading) }
        } @else {
            details.card data-status=(result.status) open[result.status > Status::Waived] {
                summary { (heading) " " small { (prose(&result.summary)) } }
                @for it in &problems { (problem(it)) }
                (conversations(&result.conversations))
            }
        }
    }
}

fn problem(problem: &Problem) -> Markup {
    html! {
        div class={ "problem " (problem.status) } {
            p { (prose(&problem.title)) }
            @if problem.place.path.is_some() { p.place { (inline(&problem.place.to_string())) } }
            @if let Some((line, meant)) = problem.excerpt() {
                pre {
                    span.number { (problem.place.line.unwrap_or_default()) }
                    (line[..meant.start]) mark { (line[meant.clone()]) } (line[meant.end..])
                }
            }
            @if let Some(detail) = &problem.detail { pre { (plain(detail)) } }
            @for (label, remark) in problem.remarks() { p.remark { b { (label) ": " } (prose(&remark)) } }
        }
    }
}

fn feature(plugin: &PluginReport, feature: &Feature<'_>, evidence: &mut Evidence) -> Markup {
    html! {
        div.feature {
            h3 { (inline(feature.name)) " " small { "case " (inline(feature.case)) " · " (inline(&feature.coverage())) } }
            @for scenario in &feature.scenarios {
                details.card data-status=(scenario.status) open[scenario.status > Status::Waived] {
                    summary {
                        (badge(scenario.status, &scenario.status.to_string())) " " b { (inline(&scenario.name)) }
                        " " small { (inline(&summary::remark(scenario).unwrap_or_default())) }
                    }
                    p.place { (inline(&scenario.place.to_string())) }
                    ol.steps { @for step in &scenario.steps {
                        li class=(step.status) {
                            (inline(&step.text)) " " small { (step.status) " · " (summary::seconds(step.seconds)) }
                        }
                    } }
                    @if let Some(reason) = &scenario.reason { pre { (plain(reason)) } }
                    (conversations(&scenario.conversations))
                    (evidence.show(plugin, &scenario.evidence))
                }
            }
        }
    }
}

fn calls(calls: &[Call]) -> Markup {
    html! {
        details.calls {
            summary { (summary::count(calls.len(), "call")) " by live rules, hooks and steps" }
            table {
                tr { th { "case" } th { "caller" } th { "function" } th { "arguments" } th { "outcome" } }
                @for Call { case, caller, function, arguments, outcome, .. } in calls {
                    tr { @for text in [case.as_deref().unwrap_or_default(), caller, function, arguments, outcome] {
                        td { (inline(text)) }
                    } }
                }
            }
        }
    }
}

fn facts(facts: Vec<Fact>) -> Markup {
    html! { dl { @for (label, text) in facts { dt { (label) } dd { (prose(&text)) } } } }
}

fn badge(status: Status, text: &str) -> Markup {
    html! { span class={ "badge " (status) } { (text) } }
}

fn prose(text: &str) -> Markup {
    let text = plain(text);
    html! { @for (is_code, part) in code_spans(&text) { @if is_code { code { (part) } } @else { (part) } } }
}
