//! Patterns for paths in the container.

use glob::{MatchOptions, Pattern};

/// Globs in which only `**` crosses folders. One that does not parse stands for itself.
pub struct Globs(Vec<Pattern>);

impl Globs {
    pub fn new(globs: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let parse =
            |glob: &str| Pattern::new(glob).or_else(|_| Pattern::new(&Pattern::escape(glob)));
        Self(globs.into_iter().filter_map(|glob| parse(glob.as_ref()).ok()).collect())
    }

    pub fn matches(&self, path: &str) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        self.0.iter().any(|glob| glob.as_str() == path || glob.matches_with(path, options))
    }
}
