//! Lists a folder as Git would: what is tracked, and what is not ignored.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

use super::git::{Git, Index};
use super::ignores::Ignores;
use super::{Entry, Kind, MANIFEST, Unsaved};
use crate::error::{Context, Help, Result};

#[derive(Default)]
pub(super) struct Listing {
    pub entries: Vec<Entry>,
    /// The files and the topmost folders that Git ignores.
    pub ignored: Vec<String>,
    /// What Git tracks and a sparse checkout lacks.
    pub absent: Vec<String>,
}

/// Stops as soon as it has more than `limit` entries.
pub(super) fn list(
    root: &Dir,
    unsaved: &Unsaved,
    git: Option<&Git>,
    limit: usize,
) -> Result<Listing> {
    let (Index { tracked, absent }, mut ignores) = match git {
        Some(git) => (git.index()?, git.ignores()?),
        None => (Index::default(), Ignores::new(String::new(), false)),
    };
    // A repository may ignore a whole plugin that lies in it, as A0's own ignores `usr/plugins/`.
    if tracked.is_empty() {
        ignores.allow(MANIFEST);
    }
    let ignored = !tracked.is_empty() && ignores.covers_folder_of(MANIFEST);
    // A stack and not recursion: the depth is the stranger's choice.
    let mut pending = vec![Folder { path: PathBuf::new(), ignored, ignore_files: ignores.depth() }];
    let mut walk = Walk { tracked, ignores, found: Listing { absent, ..Listing::default() } };
    // Each file that only an editor has so far, with the nearest folder above it that exists.
    let new = unsaved.keys().filter(|path| root.symlink_metadata(path).is_err());
    let exists = |folder: &&Path| root.is_dir(Path::new(".").join(folder));
    let new: Vec<_> = new.map(|path| (path, Path::new(path).ancestors().find(exists))).collect();
    while let Some(folder) = pending.pop().filter(|_| walk.found.entries.len() <= limit) {
        const NEXT_STEP: &str = "make the folder readable, or name it in `.gitignore`";
        let path = Path::new(".").join(&folder.path);
        let cannot = || format!("cannot list `{}`", path.display());
        let dir = root.open_dir(&path).or_usage(cannot).help(NEXT_STEP)?;
        walk.ignores.truncate(folder.ignore_files);
        walk.ignores.add_inner(&dir, &folder.path, unsaved)?;
        for (path, _) in new.iter().filter(|(_, above)| *above == Some(folder.path.as_path())) {
            walk.add_new(path, &folder);
        }
        pending.extend(walk.visit(&dir, &folder, limit).or_usage(cannot).help(NEXT_STEP)?);
    }
    for entry in walk.found.entries.iter_mut().filter(|entry| entry.kind == Kind::File) {
        entry.size = unsaved.get(&entry.path).map_or(entry.size, |text| text.len() as u64);
    }
    let submodules = walk.tracked.into_iter().filter(|&(_, is_submodule)| is_submodule);
    let submodules = submodules.map(|(path, _)| Entry::new(path, Kind::Submodule, 0, false));
    walk.found.entries.extend(submodules);
    Ok(walk.found)
}

struct Walk {
    tracked: BTreeMap<String, bool>,
    ignores: Ignores,
    found: Listing,
}

struct Folder {
    path: PathBuf,
    /// An ignored folder is entered only for the tracked files in it.
    ignored: bool,
    /// How many lists of patterns apply from above.
    ignore_files: usize,
}

impl Walk {
    /// Records the folder's files and returns its folders.
    fn visit(&mut self, dir: &Dir, folder: &Folder, limit: usize) -> io::Result<Vec<Folder>> {
        let mut below = Vec::new();
        for item in dir.entries()? {
            let item = item?;
            let name = item.file_name();
            let exact = folder.path.join(&name);
            let path = exact.to_string_lossy().into_owned();
            if name == ".git" || self.tracked.get(&path) == Some(&true) {
                continue;
            }
            let is_dir = item.file_type()?.is_dir();
            let is_tracked =
                if is_dir { self.holds_tracked(&path) } else { self.tracked.contains_key(&path) };
            let ignored =
                (is_dir || !is_tracked) && (folder.ignored || self.ignores.names(&path, is_dir));
            if ignored && !is_tracked {
                self.found.ignored.push(path);
            } else if !is_dir {
                let is_tracked = (!self.tracked.is_empty()).then_some(is_tracked);
                let entry = Entry::of(&item, exact)?;
                self.found.entries.extend(entry.map(|entry| Entry { is_tracked, ..entry }));
            } else if !is_tracked && dir.exists(Path::new(&name).join(".git")) {
                self.found.entries.push(Entry::new(path, Kind::Submodule, 0, false));
            } else {
                below.push(Folder { path: exact, ignored, ignore_files: self.ignores.depth() });
            }
            if self.found.entries.len() > limit {
                break;
            }
        }
        Ok(below)
    }

    /// Records a file that is not on disk, and nor are the folders between `folder` and it.
    fn add_new(&mut self, path: &str, folder: &Folder) {
        let ends = path.match_indices('/').map(|(end, _)| end);
        let mut between = ends.filter(|&end| end > folder.path.as_os_str().len());
        let ignored = folder.ignored
            || between.any(|end| self.ignores.names(&path[..end], true))
            || self.ignores.names(path, false);
        match ignored && !self.tracked.contains_key(path) {
            true => self.found.ignored.push(path.into()),
            false => self.found.entries.push(Entry::new(path.into(), Kind::File, 0, false)),
        }
    }

    fn holds_tracked(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let mut from = self.tracked.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        from.next().is_some_and(|(path, _)| path.starts_with(&prefix))
    }
}
