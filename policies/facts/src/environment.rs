//! The Python that A0 runs in, and what is installed there.

use std::collections::BTreeSet;

use a0kit_sdk::Repo;
use python::{Version, distributions, is_identifier};
use syntax::{paths, requirements};

use crate::table::Facts;

/// Where a tree that was read from an image has the metadata of A0's environment.
const SITE_PACKAGES: &str = ".site-packages/";

/// `imported` holds the modules that A0 imports, each with the built-in plugin that does so.
pub(crate) fn extract(repo: &Repo, imported: &BTreeSet<(String, String)>, facts: &mut Facts) {
    let version = python_version(repo);
    if let Some(version) = version {
        facts.add("python", version.to_string(), "");
    }
    // Every virtual environment starts with it.
    facts.add("import", "pip", "");
    installed(repo, facts);
    for name in required(repo, "requirements.txt").chain(required(repo, "requirements2.txt")) {
        distributions::modules(&name)
            .into_iter()
            .for_each(|module| facts.add("import", module, ""));
        distributions::transitive_modules(&name)
            .iter()
            .for_each(|module| facts.add("import", *module, ""));
        facts.add("distribution", name, "");
    }
    for (module, plugin) in imported {
        // A built-in plugin with requirements of its own installs them only when it is used.
        let mut on_demand = required(repo, &format!("plugins/{plugin}/requirements.txt"));
        let is_standard =
            [version.unwrap_or(Version::NEWEST), Version::NEWEST].map(|it| it.provides(module));
        if !is_standard.contains(&true)
            && !on_demand.any(|it| distributions::may_provide(&it, module))
        {
            facts.add("import", module, "");
        }
    }
}

/// What a requirements file asks for on Linux, where A0 runs.
fn required(repo: &Repo, path: &str) -> impl Iterator<Item = String> + use<> {
    let listed = requirements::load(repo, path).listed.into_iter().map(|it| it.requirement);
    let elsewhere =
        |marker: &String| marker.contains("==") && marker.to_lowercase().contains("win");
    listed.filter(move |it| !it.marker.as_ref().is_some_and(elsewhere)).map(|it| it.name)
}

/// Reads it from the command that creates A0's environment, in the scripts that build its image.
fn python_version(repo: &Repo) -> Option<Version> {
    let scripts = repo.under("docker/").iter().filter(|entry| entry.path.ends_with(".sh"));
    scripts.filter_map(|entry| repo.text(&entry.path).ok()).find_map(|script| {
        let command = script.lines().find(|line| line.contains("-m venv /opt/venv-a0"))?;
        command.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(Version::parse)
    })
}

fn installed(repo: &Repo, facts: &mut Facts) {
    for entry in repo.under(SITE_PACKAGES) {
        let folder = paths::file_name(paths::parent(&entry.path));
        let Some((name, _version)) =
            folder.strip_suffix(".dist-info").and_then(|it| it.split_once('-'))
        else {
            continue;
        };
        facts.add("distribution", requirements::normalize(name), "");
        if !matches!(paths::file_name(&entry.path), "top_level.txt" | "RECORD") {
            continue;
        }
        // Each line of either file starts with a top-level module, package or data folder.
        let text = repo.text(&entry.path).unwrap_or_default();
        let tops = text.lines().filter_map(|line| line.split(['/', '.', ',']).next());
        let tops: BTreeSet<_> =
            tops.filter(|top| is_identifier(top) && *top != "__pycache__").collect();
        tops.into_iter().for_each(|top| facts.add("import", top, ""));
    }
}
