//! The report for a terminal or a CI log: problems first, the verdict last.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::diagnostic;
use super::fleet::{self, Cell, Table};
use super::problem::Problem;
use super::summary::{self, Fact};
use crate::report::{PluginReport, Report, StageResult, Status, Verdict};
use crate::util::digest::Digest;
use crate::util::escape::{inline, plain};

pub(super) const BOLD: Style = Style::new().bold();

/// The labels of the summary end in one column, as cargo's do.
const LABEL_WIDTH: usize = 10;

/// So many facts stand above the verdict of a pass.
const BRIEF_FACTS: usize = 2;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let table = fleet::table(report);
    // `-v` turns that level on.
    let is_brief = report.verdict == Verdict::Pass && !tracing::enabled!(tracing::Level::DEBUG);
    let mut told = BTreeSet::new();
    for plugin in &report.plugins {
        let mut problems = Problem::of_plugin(plugin);
        problems.retain(|problem| problem.status != Status::Waived);
        // Errors come last, where the terminal stops scrolling.
        problems.sort_by_key(|problem| problem.status);
        let mut live = if is_brief { coverage(plugin) } else { live(plugin) };
        if table.is_some() {
            live += &facts([summary::ran(plugin), summary::allowances(plugin)].concat());
        } else if is_brief {
            // What was excused is part of any verdict.
            live += &facts([summary::allowances(plugin), summary::waived(plugin)].concat());
        }
        if table.is_some() && !(problems.is_empty() && live.is_empty()) {
            writeln!(out, "{BOLD}== {}{BOLD:#}\n", inline(&summary::title(plugin)))?;
        }
        // A plugin has most of its problems on every image.
        let key = |text: &str| Digest::of_parts([&plugin.path, text]);
        let rendered = problems.iter().map(diagnostic::render);
        let (repeated, new): (Vec<_>, Vec<_>) =
            rendered.partition(|text| told.contains(&key(text)));
        for text in new {
            writeln!(out, "{text}\n")?;
            told.insert(key(&text));
        }
        if !repeated.is_empty() {
            writeln!(out, "({} as above)\n", summary::count(repeated.len(), "problem"))?;
        }
        match &table {
            None if !is_brief => write!(out, "{live}{}", facts(summary::of_plugin(plugin)))?,
            _ if live.is_empty() => {}
            _ => writeln!(out, "{live}")?,
        }
    }
    if let Some(table) = table {
        write_table(table, out)?;
    }
    let closing = match is_brief {
        true => brief(report),
        false => summary::of_report(report).into_iter().chain(summary::page(report)).collect(),
    };
    write!(out, "{}{}", facts(closing), last_line(report))
}

/// The facts that matter most about a pass.
fn brief(report: &Report) -> Vec<Fact> {
    let only = report.plugins.first().filter(|_| report.plugins.len() == 1);
    let mut facts = summary::narrowing(report);
    facts.extend(only.into_iter().flat_map(summary::ran).chain(summary::page(report)));
    facts.extend(only.into_iter().flat_map(summary::releases));
    facts.extend(only.and_then(summary::profile).map(|text| ("profile", text)));
    facts.truncate(BRIEF_FACTS);
    facts
}

/// The standard asks for these lines in every run.
fn coverage(plugin: &PluginReport) -> String {
    summary::features(plugin).iter().map(|it| inline(&it.coverage()) + "\n").collect()
}

pub(super) fn last_line(report: &Report) -> String {
    let verdict = summary::verdict(report.verdict);
    status_line(report.verdict.into(), verdict, &summary::conclusion(report))
}

pub(super) fn status_line(status: Status, label: &str, text: &str) -> String {
    format!("{} {}\n", paint(status, format!("{label:>LABEL_WIDTH$}")), inline(text))
}

pub(super) fn paint(status: Status, text: impl Display) -> String {
    let style = match status {
        Status::Pass => AnsiColor::Green.on_default().bold(),
        Status::Skipped | Status::Waived => AnsiColor::Cyan.on_default(),
        Status::Warn => AnsiColor::Yellow.on_default().bold(),
        Status::Error => AnsiColor::Magenta.on_default().bold(),
        Status::Fail => AnsiColor::BrightRed.on_default().bold(),
    };
    format!("{style}{text}{style:#}")
}

pub(super) fn facts(facts: impl IntoIterator<Item = Fact>) -> String {
    let one_line = |text: &str| inline(&text.trim().replace('\n', " "));
    facts.into_iter().map(|(label, text)| labelled(label, &one_line(&text))).collect()
}

pub(super) fn labelled(label: &str, text: &str) -> String {
    format!("{BOLD}{label:>LABEL_WIDTH$}{BOLD:#} {text}\n")
}

/// The scenarios, then the stages.
fn live(plugin: &PluginReport) -> String {
    let mut text = String::new();
    for feature in summary::features(plugin) {
        text +=
            &labelled("feature", &inline(&format!("{}, in case {}", feature.name, feature.case)));
        for scenario in &feature.scenarios {
            let name = scenario.name.clone() + &took(scenario.status, scenario.seconds);
            text += &status_line(scenario.status, &scenario.status.to_string(), &name);
            if let Some(remark) = summary::remark(scenario) {
                text += &format!("{:LABEL_WIDTH$}   {}\n", "", plain(&inline(&remark)));
            }
        }
        text += &format!("{}\n\n", inline(&feature.coverage()));
    }
    for (case, stages) in summary::cases(plugin) {
        let stages = match stages.iter().all(|stage| stage.status == Status::Skipped) {
            true => paint(Status::Skipped, Status::Skipped),
            false => stages.into_iter().map(stage).collect::<Vec<_>>().join(", "),
        };
        text += &match case {
            Some(case) => labelled("case", &format!("{}: {stages}", inline(case))),
            None => labelled("stages", &stages),
        };
    }
    text
}

fn stage(StageResult { stage, status, seconds, .. }: &StageResult) -> String {
    format!("{} {}{}", inline(stage), paint(*status, status), took(*status, *seconds))
}

fn took(status: Status, seconds: f64) -> String {
    if status == Status::Skipped {
        String::new()
    } else {
        format!(" {}", summary::seconds(seconds))
    }
}

fn write_table(Table { header, mut rows }: Table, out: &mut dyn Write) -> io::Result<()> {
    let mut widths = vec![0; header.len()];
    rows.insert(0, header.into_iter().map(|text| Cell { text, status: None }).collect());
    for row in &mut rows {
        for (cell, width) in row.iter_mut().zip(&mut widths) {
            cell.text = plain(&inline(&cell.text));
            *width = cell.text.chars().count().max(*width);
        }
    }
    for (index, row) in rows.iter().enumerate() {
        let cells = row.iter().zip(&widths).map(|(Cell { text, status }, width)| {
            let padding = " ".repeat(width - text.chars().count());
            status.map_or_else(|| text.clone(), |status| paint(status, text)) + &padding
        });
        let style = if index == 0 { BOLD } else { Style::new() };
        writeln!(out, "{style}{}{style:#}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    writeln!(out)
}
