//! Learns from Agent Zero's source what it offers to plugins. `docs/a0-facts.md` lists the kinds.

mod code;
mod environment;
mod files;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use a0kit_sdk::Repo;
use a0kit_sdk::extractor::Extracted;

a0kit_sdk::export_extractor!(extract);

/// Every A0 that has plugins has these.
const LANDMARKS: [&str; 3] = ["agent.py", "helpers/extension.py", "helpers/plugins.py"];

fn extract(repo: &Repo) -> Result<Vec<Extracted>, String> {
    if let Some(missing) = LANDMARKS.iter().find(|path| !repo.exists(path)) {
        return Err(format!(
            "it has no `{missing}`, so it is not an Agent Zero that loads plugins"
        ));
    }
    let mut facts = Facts::default();
    files::extract(repo, &mut facts);
    let imported = code::extract(repo, &mut facts);
    environment::extract(repo, &imported, &mut facts);
    Ok(facts.0.into_iter().collect())
}

#[derive(Default)]
struct Facts(BTreeSet<Extracted>);

impl Facts {
    /// Drops what the table cannot hold, such as a file name with a tab.
    fn add(&mut self, kind: &str, name: impl Into<String>, detail: impl Into<String>) {
        let (name, detail) = (name.into(), detail.into());
        if !name.is_empty() && ![&name, &detail].iter().any(|it| it.contains(char::is_control)) {
            self.0.insert(Extracted { kind: kind.to_owned(), name, detail });
        }
    }
}

/// Splits a path into the built-in plugin that holds it, if any, and the path inside that.
fn owner(path: &str) -> (&str, &str) {
    path.strip_prefix("plugins/").and_then(|rest| rest.split_once('/')).unwrap_or(("", path))
}
