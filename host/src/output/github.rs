//! Workflow commands, which GitHub Actions shows as annotations on the changed files.

use std::io::{self, Write};

use super::problem::Problem;
use super::summary;
use crate::report::{PluginReport, Report, Status};
use crate::util::escape::{inline, plain};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for plugin in &report.plugins {
        let suffix = match report.plugins.len() {
            1 => String::new(),
            _ => format!(" in {}", summary::title(plugin)),
        };
        for problem in Problem::of_plugin(plugin).iter().filter(|it| it.status != Status::Waived) {
            let title = format!("{}{suffix}", problem.rule.as_deref().unwrap_or("a0kit"));
            let mut properties = format!("title={}", property(&title));
            if let Some(file) = problem.file() {
                properties += &format!(",file={}", property(file));
                let place = &problem.place;
                for (name, number) in
                    [("line", place.line), ("col", place.column), ("endColumn", place.end_column)]
                {
                    properties.extend(number.map(|number| format!(",{name}={number}")));
                }
            }
            writeln!(out, "::{} {properties}::{}", problem.level(), data(&plain(&problem.text())))?;
        }
        write_stages(plugin, out)?;
        for (label, text) in summary::allowances(plugin) {
            writeln!(out, "{}", plain(&inline(&format!("{label}{suffix} {text}"))))?;
        }
        for feature in summary::features(plugin) {
            writeln!(out, "{}", inline(&feature.coverage()))?;
        }
    }
    writeln!(out, "{} {}", summary::verdict(report.verdict), inline(&summary::conclusion(report)))
}

/// One fold of the log for each stage, with its rules inside.
fn write_stages(plugin: &PluginReport, out: &mut dyn Write) -> io::Result<()> {
    for (case, stages) in summary::cases(plugin) {
        for stage in stages {
            let names =
                [Some(&*summary::title(plugin)), case, Some(&stage.stage)].map(|it| it.map(inline));
            let names: Vec<_> = names.into_iter().flatten().collect();
            let took = summary::seconds(stage.seconds);
            writeln!(out, "::group::{}: {} {took}", data(&names.join(" / ")), stage.status)?;
            for result in plugin.results_of(stage) {
                writeln!(out, "{:>7} {}", result.status, inline(&result.rule))?;
            }
            writeln!(out, "::endgroup::")?;
        }
    }
    Ok(())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&inline(text)).replace(':', "%3A").replace(',', "%2C")
}
