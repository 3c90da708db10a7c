//! The paths that a user names in the configuration: a file, a folder or a glob.

use std::path::Path;

use globset::{Error, GlobBuilder, GlobMatcher};

/// What `*` and `?` match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wildcards {
    /// Only `**` matches a `/`.
    WithinName,
    AcrossFolders,
}

pub(crate) struct PathGlob(GlobMatcher);

impl PathGlob {
    pub(crate) fn new(pattern: &str, wildcards: Wildcards) -> Result<Self, Error> {
        let within_name = wildcards == Wildcards::WithinName;
        let glob = GlobBuilder::new(pattern).literal_separator(within_name).build()?;
        Ok(Self(glob.compile_matcher()))
    }

    /// Whether it names `path` or a folder above it, as a glob or literally.
    pub(crate) fn covers(&self, path: &str) -> bool {
        let literal = Path::new(self.0.glob().glob());
        Path::new(path).ancestors().any(|path| self.0.is_match(path) || path == literal)
    }
}
