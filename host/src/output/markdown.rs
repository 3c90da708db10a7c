//! GitHub-flavoured Markdown, for a job summary or a comment on a pull request.

use std::io::{self, Write};

use super::problem::Problem;
use super::{fleet, summary};
use crate::report::{PluginReport, Report, Status};
use crate::util::escape::{code_spans, fence, inline, plain};

/// GitHub drops a summary of more than 1 MiB whole. These leave room for a fleet's table.
const PROBLEM_BYTES: usize = 400 << 10;
const DETAIL_LINES: usize = 30;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (icon, verdict) = (icon(report.verdict.into()), summary::verdict(report.verdict));
    writeln!(
        out,
        "## {icon} a0kit: {verdict}\n\nResult for {}\n",
        text(&summary::conclusion(report))
    )?;
    let mut facts = summary::of_report(report);
    if let Some(fleet::Table { header, rows }) = fleet::table(report) {
        let cell = |cell: &fleet::Cell| marked(cell.status, &cell.text);
        let header: Vec<_> = header.iter().map(|heading| text(heading)).collect();
        table(&header, rows.iter().map(|row| row.iter().map(cell).collect()), out)?;
        facts.extend(report.plugins.iter().flat_map(|plugin| {
            let own = summary::ran(plugin).into_iter().chain(summary::allowances(plugin));
            own.map(|(label, text)| (label, format!("{text} (in {})", summary::title(plugin))))
        }));
    } else if let Some(plugin) = report.plugins.first() {
        live(plugin, out)?;
        facts.splice(..0, summary::of_plugin(plugin));
    }
    for (label, fact) in facts {
        writeln!(out, "- **{label}** {}", text(&fact))?;
    }
    problems(report, out)
}

fn live(plugin: &PluginReport, out: &mut dyn Write) -> io::Result<()> {
    if !summary::cases(plugin).is_empty() {
        let rows = plugin.stages.iter().map(|it| {
            let case = text(it.case.as_deref().unwrap_or_default());
            vec![case, text(&it.stage), status(it.status), summary::seconds(it.seconds)]
        });
        table(&["case", "stage", "status", "time"].map(String::from), rows, out)?;
    }
    for feature in summary::features(plugin) {
        writeln!(out, "{} (case {})\n", text(&feature.coverage()), text(feature.case))?;
        let rows = feature.scenarios.iter().map(|it| {
            vec![text(&it.name), status(it.status), text(&summary::remark(it).unwrap_or_default())]
        });
        table(&["scenario", "status", "remark"].map(String::from), rows, out)?;
    }
    Ok(())
}

/// The plugins that did not pass come first, in case the room runs out.
fn problems(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (mut room, mut left_out) = (PROBLEM_BYTES, 0);
    for plugin in summary::gravest_first(report) {
        let mut heading = format!("\n### Findings in {}\n\n", text(&summary::title(plugin)));
        for problem in Problem::of_plugin(plugin).iter().filter(|it| it.status != Status::Waived) {
            let item = heading.clone() + &item(problem);
            match room.checked_sub(item.len()) {
                Some(left) => {
                    out.write_all(item.as_bytes())?;
                    (room, heading) = (left, String::new());
                }
                None => left_out += 1,
            }
        }
    }
    if left_out > 0 {
        writeln!(
            out,
            "\n{} did not fit. The JSON report has all.",
            summary::count(left_out, "more finding")
        )?;
    }
    Ok(())
}

fn item(problem: &Problem) -> String {
    let rule = text(problem.rule.as_deref().unwrap_or("a0kit"));
    let mut item = format!("- {} **{rule}**: {}", icon(problem.status), text(&problem.title));
    let place = problem.place.path.as_ref().map(|_| ("at", format!("`{}`", problem.place)));
    for (label, remark) in place.into_iter().chain(problem.remarks()) {
        item += &format!("\\\n  *{label}:* {}", text(&remark));
    }
    if let Some(detail) = &problem.detail {
        let fence = fence(detail);
        let lines = detail.lines().take(DETAIL_LINES).map(|line| format!("  {}\n", plain(line)));
        item += &format!("\n  {fence}text\n{}  {fence}", lines.collect::<String>());
    }
    item + "\n"
}

fn table(
    header: &[String],
    rows: impl Iterator<Item = Vec<String>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "| {} |\n|{}", header.join(" | "), "---|".repeat(header.len()))?;
    for row in rows {
        writeln!(out, "| {} |", row.join(" | "))?;
    }
    writeln!(out)
}

fn icon(status: Status) -> &'static str {
    match status {
        Status::Pass => "✅",
        Status::Skipped | Status::Waived => "➖",
        Status::Warn => "⚠️",
        Status::Error => "❓",
        Status::Fail => "❌",
    }
}

fn status(status: Status) -> String {
    marked(Some(status), &status.to_string())
}

fn marked(status: Option<Status>, words: &str) -> String {
    status.map_or_else(|| text(words), |status| format!("{} {words}", icon(status)))
}

/// Text on one line, in which only `code` keeps its meaning.
fn text(words: &str) -> String {
    let words = inline(words);
    let spans = code_spans(&words).into_iter().map(|(is_code, part)| match is_code {
        // A bar would end a table's cell, even inside backticks.
        true if !part.contains('|') => format!("`{part}`"),
        true => escape(&format!("`{part}`")),
        false => escape(part),
    });
    spans.collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '#' | '$' | '@' => {
                escaped.extend(['\\', c])
            }
            c => escaped.push(c),
        }
    }
    // GitHub makes links of bare addresses.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}
