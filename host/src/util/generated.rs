//! The files that a0kit wrote in a folder which the user writes to as well.
//!
//! A list in that folder holds the digest of each. A file that is not on the list, or has changed
//! since, is the user's: a0kit neither replaces nor removes it.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use cap_std::fs::Dir;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::files;
use crate::error::{Context, Error, Result};

const LIST: &str = ".a0kit-generated";
const HEADER: &str = "# The files that a0kit wrote here. It replaces and removes no others.\n";
const FILE_BYTES: u64 = 1 << 30;

pub(crate) struct Generated {
    dir: Dir,
    /// How the user would name `dir`.
    shown: Box<Path>,
    list: String,
    entries: BTreeSet<Entry>,
}

/// One line of the list. Lines stand alone, so that a merge conflict in Git spoils none of them.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
enum Entry {
    File { path: String, digest: Digest },
    Unlisted { replace_until: SystemTime },
}

impl Generated {
    /// The list in `folder`, which is empty or ends in `/`. All paths start at `dir`, which the user
    /// knows as `shown`.
    pub(crate) fn read(dir: &Dir, shown: &Path, folder: &str) -> Result<Self> {
        let list = format!("{folder}{LIST}");
        let text = read_text(dir, &list).unwrap_or_default();
        let entries = text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let dir = dir.try_clone().or_no_verdict(|| format!("cannot open `{}`", shown.display()))?;
        Ok(Self { dir, shown: shown.into(), list, entries })
    }

    pub(crate) fn has_list(&self) -> bool {
        self.dir.exists(&self.list)
    }

    pub(crate) fn lists(&self, path: &str) -> bool {
        self.paths().any(|listed| listed == path)
    }

    /// Takes a file as it is now for a0kit's, on the caller's proof.
    pub(crate) fn adopt(&mut self, path: &str) {
        self.entries.extend(self.entry_of(path));
    }

    /// Lets a write replace the files that a0kit left before it kept a list, which it last did at
    /// `time`. They are never removed.
    pub(crate) fn adopt_until(&mut self, time: SystemTime) {
        self.entries.insert(Entry::Unlisted { replace_until: time });
    }

    /// Whether a write to `path` loses nothing of the user's.
    pub(crate) fn may_write(&self, path: &str) -> bool {
        let Ok(found) = self.dir.symlink_metadata(path) else { return true };
        let is_adopted = |entry: &Entry| match (entry, found.modified()) {
            (Entry::Unlisted { replace_until }, Ok(time)) => time.into_std() <= *replace_until,
            _ => false,
        };
        let is_spare = found.len() == 0 || !self.lists(path) && self.entries.iter().any(is_adopted);
        found.is_file() && (is_spare || self.owns(path))
    }

    /// The same, as an error.
    pub(crate) fn require_writable(&self, path: &str) -> Result<()> {
        let why =
            if self.lists(path) { "has changed since a0kit wrote it" } else { "is not a0kit's" };
        match self.may_write(path) {
            true => Ok(()),
            false => Err(refusal(&self.shown.join(path), why)),
        }
    }

    /// Writes the files in their order, or none of them if a file of the user's is in the way.
    pub(crate) fn write(&mut self, files: &[(String, impl AsRef<[u8]>)]) -> Result<()> {
        let entry =
            |path: &str, bytes: &[u8]| Entry::File { path: path.into(), digest: digest(bytes) };
        let new = BTreeSet::from_iter(files.iter().map(|(path, it)| entry(path, it.as_ref())));
        for (path, _) in files {
            if !self.entry_of(path).is_some_and(|old| new.contains(&old)) {
                self.require_writable(path)?;
            }
        }
        // Until all are written the list holds both versions, so a killed a0kit still knows its files.
        self.entries.extend(files.iter().map(|(path, it)| entry(path, it.as_ref())));
        self.save()?;
        files.iter().try_for_each(|(path, bytes)| files::write_in(&self.dir, path, bytes))?;
        let is_outdated = |old: &Entry| {
            !new.contains(old) && files.iter().any(|(path, _)| old.path() == Some(path))
        };
        let count = self.entries.len();
        self.entries.retain(|old| !is_outdated(old));
        if self.entries.len() < count { self.save() } else { Ok(()) }
    }

    /// Removes those of a0kit's files that are stale, and returns their paths.
    pub(crate) fn remove(&mut self, is_stale: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let stale = BTreeSet::from_iter(self.paths().filter(|it| is_stale(it)).map(str::to_owned));
        if stale.is_empty() {
            return Ok(Vec::new());
        }
        let removed: Vec<_> = stale.into_iter().filter(|path| self.owns(path)).collect();
        for path in &removed {
            let cannot = || format!("cannot remove `{}`", self.shown.join(path).display());
            self.dir.remove_file(path).or_no_verdict(cannot)?;
        }
        self.entries.retain(|entry| !entry.path().is_some_and(&is_stale));
        self.save().map(|()| removed)
    }

    /// Writes the list. [`Self::write`] and [`Self::remove`] do that by themselves.
    pub(crate) fn save(&self) -> Result<()> {
        let lines = self.entries.iter().map(|entry| format!("{}\n", serde_json::json!(entry)));
        files::write_in(&self.dir, &self.list, HEADER.to_owned() + &String::from_iter(lines))
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(Entry::path)
    }

    fn owns(&self, path: &str) -> bool {
        self.entry_of(path).is_some_and(|entry| self.entries.contains(&entry))
    }

    /// a0kit writes no links, so a link has no entry.
    fn entry_of(&self, path: &str) -> Option<Entry> {
        self.dir.symlink_metadata(path).ok().filter(|found| found.is_file())?;
        let bytes = files::read_in(&self.dir, path, FILE_BYTES).ok()?;
        Some(Entry::File { path: path.into(), digest: digest(&bytes) })
    }
}

impl Entry {
    fn path(&self) -> Option<&str> {
        match self {
            Self::File { path, .. } => Some(path),
            Self::Unlisted { .. } => None,
        }
    }
}

fn refusal(path: &Path, why: &str) -> Error {
    let path = path.strip_prefix(".").unwrap_or(path);
    Error::usage(format!("`{}` {why}, so a0kit does not replace it", path.display()))
        .help("rename it, or delete it if you no longer need it")
}

/// A text's line ends do not count, because Git may change them.
fn digest(bytes: &[u8]) -> Digest {
    a0kit_text::decode(bytes.into()).map_or_else(|_| Digest::of(bytes), Digest::of)
}

fn read_text(dir: &Dir, path: &str) -> Option<String> {
    a0kit_text::decode(files::read_in(dir, path, FILE_BYTES).ok()?).ok()
}
