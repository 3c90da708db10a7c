//! Warnings about what the package lacks and its author may expect in it.

use super::references;
use crate::error::Result;
use crate::finding::Finding;
use crate::place::Place;
use crate::repo::{Entry, Kind, Repo};

/// The warnings that packing the repository as it is would give, if the rules judge its package.
pub(crate) fn find(repo: &Repo) -> Result<Vec<Finding>> {
    match repo.packing.rules_see_package {
        true => warnings(repo, &repo.packed()?),
        false => Ok(Vec::new()),
    }
}

pub(super) fn warnings(repo: &Repo, packed: &[(String, Entry)]) -> Result<Vec<Finding>> {
    let mut warnings: Vec<_> = packed.iter().filter_map(|(name, it)| no_file(name, it)).collect();
    warnings.extend(submodules(repo));
    warnings.extend(repo.build.missing.iter().map(|pattern| missing(repo, pattern)));
    warnings.extend(unchanged(repo));
    for reference in references::find(repo, packed)? {
        let references::Reference { path, is_ignored, place } = reference;
        let (reason, remedy) = match is_ignored {
            true => ("Git ignores it", "add it to Git"),
            false => ("it counts as a development file", "move it"),
        };
        let message =
            format!("the plugin refers to `{path}`, which is left out of the package: {reason}");
        let help = format!("if users need it, {remedy} or name it in `build_outputs`");
        warnings.push(Finding::warning(message).at(place).help(help));
    }
    Ok(warnings)
}

fn no_file(name: &str, entry: &Entry) -> Option<Finding> {
    let (reason, help) = match entry.kind {
        Kind::File => return None,
        Kind::Link => (
            "it leads to no file that may ship",
            "point it at a file or folder in the repository that Git lists or `build_outputs` names",
        ),
        _ => ("it is not a regular file", "put a regular file in its place, or remove it"),
    };
    let warning = Finding::warning(format!("`{name}` is left out of the package: {reason}"));
    Some(warning.at(Place::file(&entry.path)).help(help))
}

fn submodules(repo: &Repo) -> impl Iterator<Item = Finding> {
    let submodules = repo.entries().iter().filter(|entry| entry.kind == Kind::Submodule);
    submodules.filter_map(|Entry { path, .. }| {
        let name =
            repo.inside_plugin(path).filter(|it| repo.packing.left_out_part(it).is_none())?;
        let message = format!("`{name}` is left out of the package: it is a Git submodule");
        let help = "if users need its files, check it out and name it in `build_outputs`";
        let is_empty = !repo.entries_at(path).any(|entry| entry.ships);
        is_empty.then(|| Finding::warning(message).at(Place::file(path)).help(help))
    })
}

fn missing(repo: &Repo, pattern: &str) -> Finding {
    let warning = match repo.unbuilt() {
        [] => Finding::warning(format!("`build_outputs` names `{pattern}`, which matches no file"))
            .help("correct the entry, or remove it"),
        _ => Finding::warning(format!("`{pattern}` is not built yet, so it was not checked"))
            .help("run `a0kit build` first"),
    };
    warning.at(repo.settings.locate(&["build_outputs"]))
}

fn unchanged(repo: &Repo) -> Option<Finding> {
    let (first, others) = repo.build.unchanged.split_first()?;
    let others = match others.len() {
        0 => String::new(),
        count => format!(", with {count} more like it"),
    };
    let message = format!(
        "`{first}` is left out of the package{others}: Git ignores it, and the build wrote it \
         again without changing it"
    );
    let help = "if it is an output of the build, name it in `build_outputs` or delete it once";
    Some(Finding::warning(message).at(Place::file(first)).help(help))
}
