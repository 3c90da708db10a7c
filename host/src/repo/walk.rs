//! Lists a folder as Git would: what is tracked, and what is not ignored.

use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, DirEntry, MetadataExt};
use gix_ignore::Search;
use gix_ignore::glob::pattern::Case;

use super::git::{Git, Tracked};
use super::{Entry, Kind};
use crate::error::{Context, Help, Result};
use crate::util::files::read_in;

const IGNORE_FILE_BYTES: u64 = 1 << 20;

/// Stops as soon as it has more than `limit` entries.
pub(super) fn list(root: &Dir, git: Option<&Git>, limit: usize) -> Result<Vec<Entry>> {
    let tracked = git.map(Git::tracked).transpose()?.unwrap_or_default();
    let mut walk = Walk { root, tracked, ignores: Search::default(), found: Vec::new() };
    if let Some(git) = git {
        let added = walk.add_ignores(&git.excludes(), Path::new(".gitignore"));
        added.or_usage(|| "cannot read `.git/info/exclude`")?;
    }
    // A stack and not recursion: the depth is the stranger's choice.
    let ignore_files = walk.ignores.patterns.len();
    let mut pending = vec![Folder { path: PathBuf::new(), ignored: false, ignore_files }];
    while let Some(folder) = pending.pop().filter(|_| walk.found.len() <= limit) {
        let below = walk.visit(&folder, limit);
        pending.extend(
            below
                .or_usage(|| {
                    format!("cannot list `{}`", Path::new(".").join(&folder.path).display())
                })
                .help("make the folder readable, or name it in `.gitignore`")?,
        );
    }
    let submodules = walk.tracked.into_iter().filter(|&(_, is_submodule)| is_submodule);
    walk.found.extend(submodules.map(|(path, _)| Entry::new(path, Kind::Submodule, 0, false)));
    Ok(walk.found)
}

struct Walk<'a> {
    root: &'a Dir,
    tracked: Tracked,
    ignores: Search,
    found: Vec<Entry>,
}

struct Folder {
    path: PathBuf,
    /// An ignored folder is entered only for the tracked files in it.
    ignored: bool,
    /// How many lists of patterns apply from above.
    ignore_files: usize,
}

impl Walk<'_> {
    /// Records the folder's files and returns its folders.
    fn visit(&mut self, folder: &Folder, limit: usize) -> io::Result<Vec<Folder>> {
        let dir = self.root.open_dir(Path::new(".").join(&folder.path))?;
        self.ignores.patterns.truncate(folder.ignore_files);
        if let Ok(patterns) = read_in(&dir, ".gitignore", IGNORE_FILE_BYTES) {
            self.add_ignores(&patterns, &folder.path.join(".gitignore"))?;
        }
        let mut below = Vec::new();
        for item in dir.entries()? {
            let item = item?;
            let name = item.file_name();
            let exact = folder.path.join(&name);
            let path = exact.to_string_lossy().into_owned();
            if name == ".git" || self.tracked.get(&path) == Some(&true) {
                continue;
            }
            if item.file_type()?.is_dir() {
                let ignored = folder.ignored || self.is_ignored(&path, true);
                let holds_tracked = self.holds_tracked(&path);
                if !holds_tracked && !ignored && dir.exists(Path::new(&name).join(".git")) {
                    self.found.push(Entry::new(path, Kind::Submodule, 0, false));
                } else if holds_tracked || !ignored {
                    let ignore_files = self.ignores.patterns.len();
                    below.push(Folder { path: exact, ignored, ignore_files });
                }
            } else if self.tracked.contains_key(&path)
                || !(folder.ignored || self.is_ignored(&path, false))
            {
                self.found.extend(entry(&item, path, exact)?);
            }
            if self.found.len() > limit {
                break;
            }
        }
        Ok(below)
    }

    fn add_ignores(&mut self, patterns: &[u8], file: &Path) -> io::Result<()> {
        self.ignores.add_patterns_buffer(patterns, file, Some(Path::new("")), Default::default())
    }

    fn is_ignored(&self, path: &str, is_dir: bool) -> bool {
        self.ignores
            .pattern_matching_relative_path(path.into(), Some(is_dir), Case::Sensitive)
            .is_some_and(|found| !found.pattern.is_negative())
    }

    fn holds_tracked(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let mut from = self.tracked.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        from.next().is_some_and(|(path, _)| path.starts_with(&prefix))
    }
}

/// None for a file that an editor removed since the folder was listed.
fn entry(item: &DirEntry, path: String, exact: PathBuf) -> io::Result<Option<Entry>> {
    let metadata = match item.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other?,
    };
    let kind = match metadata.file_type() {
        kind if kind.is_file() => Kind::File,
        kind if kind.is_symlink() => Kind::Link,
        _ => Kind::Special,
    };
    let executable = kind == Kind::File && metadata.mode() & 0o100 != 0;
    let mut entry = Entry::new(path, kind, metadata.len(), executable);
    entry.not_utf8 = exact.to_str().is_none().then_some(exact);
    Ok(Some(entry))
}
