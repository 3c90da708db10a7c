//! One page that needs no other file, no network and no script.

mod conversation;
mod evidence;
mod parts;
mod scenario;

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::conversation::conversations;
use self::evidence::Evidence;
use self::parts::{badge, facts, prose};
use self::scenario::feature;
use super::problem::Problem;
use super::{fleet, summary};
use crate::report::{Call, PluginReport, Report, RuleResult, Status};
use crate::util::escape::{inline, plain};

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

/// The style sheet hides every `data-status` but the chosen one. A rule counts as it does in the
/// heading, and a scenario as it does under its feature.
fn filter(report: &Report) -> Markup {
    let items = report.plugins.iter().flat_map(|plugin| {
        let rules = summary::rules(plugin).into_iter().map(|(status, _)| (status, "rule"));
        let scenarios = plugin.scenarios.iter().map(|it| (it.status, "scenario"));
        let others = Problem::beside_rules(plugin).map(|it| (it.status, "other problem"));
        rules.chain(scenarios).chain(others)
    });
    let mut groups = summary::grouped(items);
    groups.sort_by_key(|&(status, _)| std::cmp::Reverse(status));
    let counted = |nouns: Vec<&str>| {
        let kinds = summary::grouped(nouns.into_iter().map(|noun| (noun, ()))).into_iter();
        Vec::from_iter(kinds.map(|(noun, members)| summary::count(members.len(), noun))).join(", ")
    };
    html! {
        nav aria-label="Filter by status" {
            label { input #show-all type="radio" name="show" checked; " all" }
            @for (status, nouns) in groups {
                label { input id={ "show-" (status) } type="radio" name="show"; " " (status) " " small { "(" (counted(nouns)) ")" } }
            }
        }
    }
}

fn section(plugin: &PluginReport, evidence: &mut Evidence) -> Markup {
    let mut rules = summary::rules(plugin);
    rules.sort_by_key(|&(status, _)| std::cmp::Reverse(status));
    let commit = plugin.inputs.commit.clone().map(|commit| ("commit", commit));
    let about = [
        summary::ran(plugin),
        summary::allowances(plugin),
        summary::releases(plugin),
        summary::setting(plugin),
        Vec::from_iter(commit),
    ]
    .concat();
    let (loud, quiet) = rules.split_at(rules.partition_point(|&(it, _)| it > Status::Skipped));
    html! {
        section {
            h2 { (badge(plugin.verdict.into(), summary::verdict(plugin.verdict))) " " (inline(&summary::title(plugin))) }
            (facts(about))
            (stages(plugin))
            @for it in Problem::beside_rules(plugin) { div.card data-status=(it.status) { (problem(&it)) } }
            @for (status, results) in loud { (rule(plugin, *status, results)) }
            @for it in summary::features(plugin) { (feature(plugin, &it, evidence)) }
            (evidence.show(plugin, &plugin.evidence))
            @for (status, results) in quiet { (rule(plugin, *status, results)) }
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

/// One rule, with its results in all cases.
fn rule(plugin: &PluginReport, status: Status, results: &[&RuleResult]) -> Markup {
    let gravest = Vec::from_iter(results.iter().filter(|result| result.status == status));
    let Some(first) = gravest.first() else { return html! {} };
    let problems = Problem::of_results(plugin, results.iter().copied());
    let skipped = first.reason.as_ref().filter(|_| status == Status::Skipped);
    let cases = summary::grouped(gravest.iter().filter_map(|it| Some((it.case.as_deref()?, ()))));
    let cases = Vec::from_iter(cases.into_iter().map(|(case, _)| case));
    let heading = html! {
        (badge(status, &status.to_string())) " " b { (inline(&first.rule)) }
        @if !cases.is_empty() { " " small { "case " (inline(&cases.join(", "))) } }
        @if let Some(reason) = skipped { " " small { "· " (prose(reason)) } }
    };
    html! {
        @if problems.is_empty() && results.iter().all(|it| it.conversations.is_empty()) {
            div.row data-status=(status) title=(inline(&first.summary)) { (heading) }
        } @else {
            details.card data-status=(status) open[status > Status::Waived] {
                summary { (heading) " " small { "· " (prose(&first.summary)) } }
                @for it in &problems { (problem(it)) }
                @for it in results { (conversations(&it.conversations)) }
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
            @for (label, remark) in problem.remarks() {
                @let (words, snippet) = remark.split_once('\n').unwrap_or((&remark, ""));
                p.remark { b { (label) ": " } (prose(words)) }
                @if !snippet.is_empty() { pre { (plain(snippet)) } }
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
