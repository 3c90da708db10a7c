//! Several plugins or images as a table of plugins by A0 release.

use super::summary::{self, grouped};
use crate::report::{PluginReport, Report, Status};

pub(super) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub(super) struct Cell {
    pub text: String,
    /// Set in the columns of releases.
    pub status: Option<Status>,
}

/// One A0, known by its image in a live run and else by its release.
struct Column<'a> {
    key: &'a str,
    name: String,
}

/// None for a single plugin on a single A0.
pub(super) fn table(report: &Report) -> Option<Table> {
    let plugins = Some(&report.plugins).filter(|plugins| plugins.len() > 1)?;
    let live = plugins.iter().any(|plugin| plugin.target.is_some());
    let columns = columns(plugins, live);
    let heading = |Column { key, name }: &Column<'_>| {
        let ambiguous = columns.iter().filter(|other| other.name == *name).count() > 1;
        if ambiguous { format!("{name} ({key})") } else { name.clone() }
    };
    let ranges = plugins.iter().any(|plugin| plugin.a0.loads_on.is_some());
    let text = |text| Cell { text, status: None };
    let row = |(path, runs): (&String, Vec<&PluginReport>)| {
        let mut row = vec![text(path.clone())];
        row.extend(columns.iter().map(|column| {
            // A plugin that was stopped before it met any A0 has that verdict for all of them.
            let here = runs.iter().filter(|run| key(run, live).is_none_or(|it| it == column.key));
            let verdict = here.map(|run| run.verdict).max();
            Cell {
                text: verdict.map_or("-", summary::verdict).into(),
                status: verdict.map(Into::into),
            }
        }));
        let range = runs.iter().find_map(|run| summary::loads_on(run)).unwrap_or_default();
        row.extend(ranges.then(|| text(range)));
        row.push(text(notes(&runs)));
        row
    };
    let header = ["plugin".to_owned()].into_iter().chain(columns.iter().map(heading));
    Some(Table {
        header: header.chain(ranges.then(|| "loads on".into())).chain(["why".into()]).collect(),
        rows: grouped(plugins.iter().map(|it| (&it.path, it))).into_iter().map(row).collect(),
    })
}

fn key(run: &PluginReport, live: bool) -> Option<&str> {
    match live {
        true => Some(run.target.as_ref()?.image.as_deref().unwrap_or("attached")),
        false => run.a0.release.as_deref(),
    }
}

fn columns(runs: &[PluginReport], live: bool) -> Vec<Column<'_>> {
    // Only a run that got as far as booting knows what its image holds.
    let name = |run: &&PluginReport| match &run.target {
        Some(target) if target.stand_in => Some("stand-in".into()),
        Some(target) => Some(format!("A0 {}", target.release.as_ref()?)),
        None => Some(format!("A0 {}", run.a0.release.as_ref()?)),
    };
    let groups = grouped(runs.iter().filter_map(|run| Some((key(run, live)?, run)))).into_iter();
    let named = groups.map(|(key, runs)| Column {
        key,
        name: runs.iter().find_map(name).unwrap_or_else(|| key.into()),
    });
    match named.collect::<Vec<_>>() {
        none if none.is_empty() => vec![Column { key: "", name: "verdict".into() }],
        columns => columns,
    }
}

/// The gravest thing that can be said of a plugin's runs.
fn notes(runs: &[&PluginReport]) -> String {
    let results = || runs.iter().flat_map(|run| &run.results);
    let rules = |status| {
        let rules: Vec<_> =
            results().filter(|it| it.status == status).map(|it| &*it.rule).collect();
        (!rules.is_empty()).then(|| summary::rule_list(rules))
    };
    let error =
        || runs.iter().find_map(|run| Some(run.error.as_ref()?.message.lines().next()?.to_owned()));
    let warnings = results().flat_map(|it| &it.findings).filter(|it| it.waived.is_none()).count();
    rules(Status::Fail)
        .or_else(error)
        .or_else(|| rules(Status::Error).map(|rules| format!("{rules} broke")))
        .or_else(|| (warnings > 0).then(|| summary::count(warnings, "warning")))
        .unwrap_or_default()
}
