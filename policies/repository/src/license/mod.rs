//! The plugin's licence.

pub mod mismatch;
pub mod missing;
#[cfg(test)]
mod tests;

use a0kit_sdk::{Entry, Repo};
use syntax::paths;

/// Fewer characters than any licence has, or even the notice that refers to one.
const SHORTEST_TEXT: usize = 100;

/// The licence files at the root, in the plugin's folder and in `LICENSES/`.
fn files(repo: &Repo) -> Vec<&str> {
    let plugin_dir = repo.plugin_dir().unwrap_or_default();
    let is_licence = |entry: &&Entry| {
        let folder = paths::parent(&entry.path);
        let is_named = || {
            let name = paths::file_name(&entry.path).to_ascii_lowercase();
            let mut words = name.split(['.', '-', '_']);
            words.any(|word| matches!(word, "license" | "licence" | "copying" | "unlicense"))
                && !matches!(&*paths::extension(&name), "py" | "js" | "json" | "yaml" | "yml")
        };
        folder == "LICENSES" || (folder.is_empty() || folder == plugin_dir) && is_named()
    };
    repo.entries().iter().filter(is_licence).map(|entry| entry.path.as_str()).collect()
}

/// The wording of the licence in `path`, in whatever encoding a copyright sign was saved.
fn text(repo: &Repo, path: &str) -> Option<String> {
    let mut bytes = repo.bytes(path).ok()?;
    bytes.retain(|&byte| byte != 0);
    let text = String::from_utf8_lossy(&bytes);
    (text.trim().len() >= SHORTEST_TEXT).then(|| text.into_owned())
}
