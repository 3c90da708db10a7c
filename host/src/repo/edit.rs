//! Follows an editor's keystrokes without listing the folder again.

use std::collections::BTreeSet;
use std::path::Path;

use super::store::Store;
use super::{Kind, Repo, Unsaved};

impl Repo {
    /// The same tree with other unsaved texts, and the entries whose content differs. None if the
    /// edit may change more than that, such as the configuration or which files are listed.
    pub(crate) fn edited(&self, unsaved: &Unsaved) -> Option<(Self, Vec<String>)> {
        let Store::Folder(dir, earlier) = self.store.as_deref()? else { return None };
        let differs = |path: &&String| earlier.get(*path) != unsaved.get(*path);
        let edited: BTreeSet<_> = earlier.keys().chain(unsaved.keys()).filter(differs).collect();
        let (mut repo, mut changed) = (self.clone(), Vec::new());
        for path in edited {
            let size = unsaved.get(path)?.len() as u64;
            let may_be_new = self.entry(path).is_none() && !earlier.contains_key(path);
            if may_be_new || steers(path) {
                return None;
            }
            // Links give a file several entries.
            for entry in repo.entries.iter_mut().filter(|it| it.location() == Path::new(path)) {
                // The listing alone tells a rule that a file is empty.
                if entry.kind != Kind::File || (entry.size == 0) != (size == 0) {
                    return None;
                }
                entry.size = size;
                changed.push(entry.path.clone());
            }
        }
        repo.store = Some(Store::Folder(dir.try_clone().ok()?, unsaved.clone()).into());
        Some((repo, changed))
    }
}

/// Whether a0kit itself reads the file when it opens a repository.
fn steers(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path.starts_with("a0kit.") || path.starts_with(".devkit.") || path.ends_with(".gitignore")
}
