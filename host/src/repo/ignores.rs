//! Patterns in the syntax of `.gitignore`.

use std::io;
use std::path::Path;

use cap_std::fs::Dir;
use gix::glob::pattern::Case;
use gix::ignore::Search;

use super::Unsaved;
use crate::error::{Context, Help, Result};
use crate::util::files;

const FILE_BYTES: u64 = 16 << 20;

/// Lists of patterns for one folder. A later pattern wins. Paths count from that folder.
pub(crate) struct Ignores {
    search: Search,
    /// The folder's path in Git's work tree, from whose top the patterns count.
    prefix: String,
    case: Case,
}

impl Ignores {
    pub(super) fn new(prefix: String, any_case: bool) -> Self {
        let case = if any_case { Case::Fold } else { Case::Sensitive };
        Self { search: Search::default(), prefix, case }
    }

    pub(crate) fn of(patterns: &[String]) -> Self {
        let search = Search::from_overrides(patterns, Default::default());
        Self { search, ..Self::new(String::new(), false) }
    }

    /// Adds a file from outside the folder. Its patterns count from `base` in the work tree.
    pub(super) fn add_outer(&mut self, base: &str, file: &Path) -> Result<()> {
        match file.is_file() {
            true => self.add(base.as_ref(), file, files::read(file, FILE_BYTES)),
            false => Ok(()),
        }
    }

    /// Adds the `.gitignore` of `dir`, which is at `path`.
    pub(super) fn add_inner(&mut self, dir: &Dir, path: &Path, unsaved: &Unsaved) -> Result<()> {
        let file = path.join(".gitignore");
        let patterns = match unsaved.get(&*file.to_string_lossy()) {
            Some(text) => Ok(text.as_bytes().into()),
            None if dir.is_file(".gitignore") => files::read_in(dir, ".gitignore", FILE_BYTES),
            None => return Ok(()),
        };
        self.add(&Path::new(&self.prefix).join(path), &file, patterns)
    }

    fn add(&mut self, base: &Path, file: &Path, patterns: io::Result<Vec<u8>>) -> Result<()> {
        let (source, top) = (base.join(".gitignore"), Some(Path::new("")));
        patterns
            .and_then(|it| self.search.add_patterns_buffer(&it, source, top, Default::default()))
            .or_usage(|| format!("cannot read `{}`", file.display()))
            .help("make it readable, so that the files that it names stay out of the package")
    }

    /// How many files were added.
    pub(super) fn depth(&self) -> usize {
        self.search.patterns.len()
    }

    pub(super) fn truncate(&mut self, depth: usize) {
        self.search.patterns.truncate(depth);
    }

    /// Forgets each pattern that names this file.
    pub(super) fn allow(&mut self, file: &str) {
        let path = format!("{}{file}", self.prefix);
        let name = path.rfind('/').map(|slash| slash + 1);
        for list in &mut self.search.patterns {
            while let Some(position) = gix::ignore::search::pattern_idx_matching_relative_path(
                list,
                path.as_str().into(),
                name,
                Some(false),
                self.case,
            ) {
                list.patterns.remove(position);
            }
        }
    }

    /// Whether a pattern names this very path.
    pub(super) fn names(&self, path: &str, is_dir: bool) -> bool {
        self.names_from_top(&format!("{}{path}", self.prefix), is_dir)
    }

    /// Whether a pattern names the file or a folder above it.
    pub(crate) fn covers(&self, file: &str) -> bool {
        self.covers_folder_of(file) || self.names(file, false)
    }

    pub(super) fn covers_folder_of(&self, file: &str) -> bool {
        let path = format!("{}{file}", self.prefix);
        path.match_indices('/').any(|(end, _)| self.names_from_top(&path[..end], true))
    }

    fn names_from_top(&self, path: &str, is_dir: bool) -> bool {
        let found =
            self.search.pattern_matching_relative_path(path.into(), Some(is_dir), self.case);
        found.is_some_and(|found| !found.pattern.is_negative())
    }
}
