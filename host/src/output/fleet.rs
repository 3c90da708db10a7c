//! Several plugins or images as a table of plugins by A0 release.

use super::summary::{self, grouped};
use crate::report::{PluginReport, Report, Status};

pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Cell {
    pub text: String,
    /// Set in the columns of releases.
    pub status: Option<Status>,
}

/// One A0: what it is called, and its image.
type Column<'a> = (String, Option<&'a str>);

/// None for a single plugin on a single A0.
pub fn table(report: &Report) -> Option<Table> {
    let plugins = Some(&report.plugins).filter(|plugins| plugins.len() > 1)?;
    let live = plugins.iter().any(|plugin| plugin.target.is_some());
    let placed = grouped(plugins.iter().filter_map(|plugin| Some((column(plugin, live)?, ()))));
    let mut columns: Vec<_> = placed.into_iter().map(|(column, _)| column).collect();
    if columns.is_empty() {
        columns.push(("verdict".into(), None));
    }
    let heading = |(name, image): &Column<'_>| {
        let ambiguous = columns.iter().filter(|(other, _)| other == name).count() > 1;
        image
            .filter(|_| ambiguous)
            .map_or_else(|| name.clone(), |image| format!("{name} ({image})"))
    };
    let ranges = plugins.iter().any(|plugin| plugin.a0.loads_on.is_some());
    let text = |text| Cell { text, status: None };
    let row = |(path, runs): (&String, Vec<&PluginReport>)| {
        let mut row = vec![text(path.clone())];
        row.extend(columns.iter().map(|wanted| {
            // A plugin that was stopped before it met any A0 has that verdict for all of them.
            let here = runs.iter().filter(|run| column(run, live).is_none_or(|it| it == *wanted));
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

fn column(plugin: &PluginReport, live: bool) -> Option<Column<'_>> {
    if !live {
        return plugin.a0.release.as_ref().map(|release| (format!("A0 {release}"), None));
    }
    let target = plugin.target.as_ref()?;
    let name = match (&target.release, target.stand_in) {
        (_, true) => "stand-in".into(),
        (Some(release), _) => format!("A0 {release}"),
        (None, _) => target.image.clone().unwrap_or_else(|| "A0".into()),
    };
    Some((name, target.image.as_deref()))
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
