//! The plugins of a repository, and where their parts are.

use std::collections::BTreeSet;

use a0kit_sdk::{Outcome, Repo, skip};
use serde_json::Value;

use crate::json::{Json, strings};

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

pub struct Plugin {
    /// Empty for the repository's root.
    pub root: String,
    /// Null if it has none, which a marketplace's plugin may.
    pub manifest: Json,
}

/// The folders that have a manifest, or that the marketplace lists.
pub fn roots(repo: &Repo) -> BTreeSet<String> {
    let folders = repo.entries().iter().filter_map(|entry| entry.path.strip_suffix(MANIFEST));
    let folders = folders.filter(|folder| folder.is_empty() || folder.ends_with('/'));
    let marketplace = Json::read(repo, MARKETPLACE).unwrap_or_default();
    let listed = listings(&marketplace).into_iter().map(|(root, _)| root);
    folders.map(|folder| join(folder, "")).chain(listed).collect()
}

/// The marketplace's entries whose plugin is in this repository, each with its folder.
pub fn listings(marketplace: &Json) -> Vec<(String, &Value)> {
    let base = marketplace.value["metadata"]["pluginRoot"].as_str().unwrap_or_default();
    let folder = |source: &str| join(if source.starts_with("./") { "" } else { base }, source);
    let entries = marketplace.value["plugins"].as_array().into_iter().flatten();
    entries.filter_map(|entry| Some((folder(entry["source"].as_str()?), entry))).collect()
}

/// Skips the rule when `claude/manifest` has the finding.
pub fn load(repo: &Repo, path: &str) -> Outcome<Json> {
    match repo.exists(path) {
        true => Json::read(repo, path).or_else(|_| skip(format!("`{path}` does not load"))),
        false => Ok(Json::default()),
    }
}

pub fn all(repo: &Repo) -> Outcome<Vec<Plugin>> {
    let roots = roots(repo);
    if roots.is_empty() {
        return skip("no plugin was found");
    }
    let plugin = |root: String| Ok(Plugin { manifest: load(repo, &join(&root, MANIFEST))?, root });
    roots.into_iter().map(plugin).collect()
}

impl Plugin {
    /// The repository path of a path inside the plugin.
    pub fn path(&self, path: &str) -> String {
        join(&self.root, path)
    }

    /// The Markdown files of `commands`, `agents` or `skills`: in the folder of that name, and
    /// wherever the manifest's key points.
    pub fn documents<'a>(&self, repo: &'a Repo, kind: &str) -> BTreeSet<&'a str> {
        let places = strings(&self.manifest.value[kind]).into_iter().chain([kind]);
        let files = places.flat_map(|place| within(repo, &self.path(place)));
        files.filter(|path| path.ends_with(".md")).collect()
    }

    /// The files that declare its hooks, beside the manifest.
    pub fn hook_files(&self) -> BTreeSet<String> {
        let named = strings(&self.manifest.value["hooks"]).into_iter();
        named.chain(["hooks/hooks.json"]).map(|path| self.path(path)).collect()
    }
}

/// The file at `place`, or the files below it.
pub fn within<'a>(repo: &'a Repo, place: &str) -> Vec<&'a str> {
    let below = repo.under(format!("{place}/").trim_start_matches('/'));
    below.iter().chain(repo.entry(place)).map(|entry| entry.path.as_str()).collect()
}

pub fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
