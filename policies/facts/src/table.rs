//! The facts that have been found.

use std::collections::BTreeSet;

use a0kit_sdk::extractor::Extracted;

#[derive(Default)]
pub struct Facts(BTreeSet<Extracted>);

impl Facts {
    /// Drops what the table cannot hold, such as a file name with a tab.
    pub fn add(&mut self, kind: &str, name: impl Into<String>, detail: impl Into<String>) {
        let (name, detail) = (name.into(), detail.into());
        if !name.is_empty() && ![&name, &detail].iter().any(|it| it.contains(char::is_control)) {
            self.0.insert(Extracted { kind: kind.to_owned(), name, detail });
        }
    }

    pub fn into_rows(self) -> Vec<Extracted> {
        self.0.into_iter().collect()
    }
}

/// Splits a path into the built-in plugin that holds it, if any, and the path inside that.
pub fn owner(path: &str) -> (&str, &str) {
    path.strip_prefix("plugins/").and_then(|rest| rest.split_once('/')).unwrap_or(("", path))
}
