//! A plugin's zip, read in place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;
use std::sync::Mutex;

use zip::{DateTime, ZipArchive};

use super::{Entry, Kind, MANIFEST};
use crate::util::files;
use crate::util::mutex::lock;

pub(super) struct Archive {
    zip: Mutex<ZipArchive<BufReader<File>>>,
    /// Each member's index in the zip, by its path.
    members: BTreeMap<String, (usize, Entry)>,
    /// Whether it is a finished package, as a0kit packs it, and not an archive of a repository.
    pub is_package: bool,
}

impl Archive {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let mut zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let (mut members, mut is_undated) = (Vec::new(), true);
        for index in 0..zip.len() {
            let member = zip.by_index_raw(index)?;
            let name = String::from_utf8_lossy(member.name_raw());
            let parts: Vec<_> = name.split(['/', '\\']).filter(|part| *part != ".").collect();
            if name.starts_with('/') || parts.contains(&"..") {
                return Err(io::Error::other(format!("its member `{name}` leaves the archive")));
            }
            if member.is_dir() || parts.contains(&"__MACOSX") || parts.contains(&".git") {
                continue;
            }
            is_undated &= member.last_modified() == Some(DateTime::default());
            let kind = if member.is_symlink() { Kind::Link } else { Kind::File };
            let executable = member.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            members.push((index, Entry::new(parts.join("/"), kind, member.size(), executable)));
        }
        let wrapper = wrapper(members.iter().map(|(_, entry)| entry.path.as_str())).to_owned();
        let unwrap = |(index, mut entry): (usize, Entry)| {
            entry.path = entry.path.strip_prefix(&wrapper)?.to_owned();
            Some((entry.path.clone(), (index, entry)))
        };
        let members: BTreeMap<_, _> = members.into_iter().filter_map(unwrap).collect();
        let is_package = is_undated && wrapper.is_empty() && members.contains_key(MANIFEST);
        Ok(Self { zip: Mutex::new(zip), members, is_package })
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        self.members.values().map(|(_, entry)| entry.clone()).collect()
    }

    pub(super) fn root_names(&self) -> Vec<String> {
        self.members.keys().filter(|path| !path.contains('/')).cloned().collect()
    }

    pub(super) fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let (index, entry) = self.members.get(path).ok_or(io::ErrorKind::NotFound)?;
        let mut zip = lock(&self.zip);
        files::read_capped(zip.by_index(*index)?, entry.size, limit)
    }
}

/// The folder, with its slash, that holds the repository. A0 finds a manifest at any depth, and
/// the archives of Git hosts wrap everything in one folder.
fn wrapper<'a>(paths: impl Iterator<Item = &'a str>) -> &'a str {
    let folders = paths.filter_map(|path| path.strip_suffix(MANIFEST));
    let folders = folders.filter(|folder| folder.is_empty() || folder.ends_with('/'));
    let mut roots: Vec<_> =
        folders.map(|folder| folder.split("usr/plugins/").next().unwrap_or_default()).collect();
    roots.sort_by_key(|root| root.len());
    match roots.first() {
        Some(first) if roots.iter().all(|root| root.starts_with(first)) => first,
        _ => "",
    }
}
