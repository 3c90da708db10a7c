//! Joins the shards of one piece of work, or reports on different plugins or images.

use std::collections::BTreeMap;

use super::{Report, Request};
use crate::error::{Error, Result};

/// How many missing shards an error names.
const MISSING_NAMED: usize = 10;

/// A report, and what its file is called.
pub(super) type Part = (String, Report);

pub(crate) fn merge(parts: Vec<Part>) -> Result<Report> {
    let Some(first) = parts.first() else {
        return Err(Error::usage("there is no report to merge"));
    };
    parts.iter().try_for_each(|part| require_same_work(first, part))?;
    match first.1.request.shard {
        Some(shard) => require_each_shard_once(&parts, shard.count)?,
        None => require_each_plugin_once(&parts)?,
    }
    let mut merged = Report { a0kit: first.1.a0kit.clone(), ..Report::new(unsharded(&first.1)) };
    for (_, Report { plugins, mut bundles, .. }) in parts {
        plugins.into_iter().for_each(|plugin| merged.add(plugin, bundles.drain(..)));
    }
    merged.plugins.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(merged)
}

fn unsharded(report: &Report) -> Request {
    Request { shard: None, ..report.request.clone() }
}

fn require_same_work((first_name, first): &Part, (name, report): &Part) -> Result<()> {
    let shard = |report: &Report| report.request.shard;
    let differences = [
        (shard(first).is_some() != shard(report).is_some(), "only one of them is a shard"),
        (
            shard(first).map(|it| it.count) != shard(report).map(|it| it.count),
            "they are parts of different numbers of shards",
        ),
        (
            shard(first).map(|it| it.work) != shard(report).map(|it| it.work),
            "they are shards of different lists of plugins",
        ),
        (unsharded(first) != unsharded(report), "they were made with different commands or flags"),
        (first.a0kit != report.a0kit, "different releases of a0kit made them"),
    ];
    match differences.into_iter().find(|&(differs, _)| differs) {
        Some((_, why)) => {
            Err(Error::usage(format!("`{name}` does not belong with `{first_name}`: {why}"))
                .help("give every job the same paths and flags, and merge the reports of one run"))
        }
        None => Ok(()),
    }
}

fn require_each_shard_once(parts: &[Part], count: usize) -> Result<()> {
    let mut seen = BTreeMap::new();
    for (name, shard) in
        parts.iter().filter_map(|(name, report)| Some((name, report.request.shard?)))
    {
        let index = shard.index;
        if !(1..=count).contains(&index) {
            return Err(Error::usage(format!("`{name}` claims to be shard {index}/{count}"))
                .help("run that job again"));
        }
        if let Some(other) = seen.insert(index, name) {
            return Err(Error::usage(format!(
                "shard {index}/{count} is repeated, in `{other}` and `{name}`"
            ))
            .help("give each shard's report once"));
        }
    }
    let missing = (1..=count).filter(|index| !seen.contains_key(index)).take(MISSING_NAMED);
    let missing: Vec<_> = missing.map(|index| format!("{index}/{count}")).collect();
    let message = match count - seen.len() {
        0 => return Ok(()),
        1 => format!("shard {} is missing", missing.concat()),
        several => format!("{several} shards are missing, among them {}", missing.join(", ")),
    };
    Err(Error::usage(message).help("run its job again: without it some plugins have no verdict"))
}

fn require_each_plugin_once(parts: &[Part]) -> Result<()> {
    let mut seen = BTreeMap::new();
    for (position, (name, report)) in parts.iter().enumerate() {
        for plugin in &report.plugins {
            let image = plugin.target.as_ref().map(|target| &target.image);
            let first = *seen.entry((&plugin.path, &plugin.name, image)).or_insert(position);
            if first != position {
                return Err(Error::usage(format!(
                    "`{}` is repeated, in `{}` and `{name}`",
                    plugin.path, parts[first].0
                ))
                .help("give each report once"));
            }
        }
    }
    Ok(())
}
