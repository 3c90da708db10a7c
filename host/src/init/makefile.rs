//! The author's Makefile, of which a0kit owns one line.

use super::Plan;
use super::draft::Draft;
use super::template::FRAGMENT;
use crate::error::Result;

const DEVKIT_FRAGMENT: &str = "Makefile.devkit";

/// What the devkit read from the Makefile, and a0kit reads from its configuration.
pub(super) struct Variables {
    pub plugin_dir: Option<String>,
    pub display_name: Option<String>,
}

/// The one that `make` would read.
pub(super) fn open(plan: &Plan) -> Result<Draft> {
    let names = ["GNUmakefile", "makefile"];
    let other = names.into_iter().find(|name| plan.find(&[name]).as_deref() == Some(name));
    plan.open(other.unwrap_or("Makefile"))
}

pub(super) fn variables(plan: &Plan) -> Variables {
    // Most profiles do not touch the Makefile, so one that cannot be edited is no obstacle here.
    let file = open(plan).ok().filter(|file| file.text().contains(DEVKIT_FRAGMENT));
    let value = |wanted: &str| {
        let assignments = file.as_ref()?.lines().filter_map(|(_, line)| code(line).split_once('='));
        let (_, value) = assignments
            .filter(|(name, _)| name.trim_end_matches([':', '?']).trim() == wanted)
            .last()?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty() && !value.contains('$'))
    };
    Variables { plugin_dir: value("PLUGIN_DIR"), display_name: value("PLUGIN_DISPLAY_NAME") }
}

/// Includes a0kit's fragment in place of the devkit's, or else first, so that the author's own
/// recipes win.
pub(super) fn include_fragment(plan: &mut Plan) -> Result<()> {
    let mut file = open(plan)?;
    let include = format!("include {}", FRAGMENT.0);
    let devkit = file.lines().find_map(|(start, line)| {
        let old = included(line).find(|path| path.ends_with(DEVKIT_FRAGMENT))?;
        let statement = code(line).trim_end();
        let is_alone = included(line).count() == 1;
        let new = if is_alone { include.clone() } else { statement.replace(old, FRAGMENT.0) };
        Some((start..start + statement.len(), new))
    });
    let is_ours = |path: &str| path.rsplit('/').next() == Some(FRAGMENT.0);
    let is_included = file.lines().any(|(_, line)| included(line).any(is_ours));
    match devkit {
        Some((statement, new)) => file.splice(statement, &new),
        None if is_included => {}
        None => file.insert_paragraph(0, &format!("{include}\n")),
    }
    plan.save(file);
    Ok(())
}

fn code(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

fn included(line: &str) -> impl Iterator<Item = &str> {
    let mut words = code(line).split_whitespace();
    let is_include = matches!(words.next(), Some("include" | "-include" | "sinclude"));
    words.filter(move |_| is_include && !line.starts_with('\t'))
}
