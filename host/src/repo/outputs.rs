//! The files that ship although Git ignores them: those that `build_outputs` names or, without that
//! key, those whose content the build changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cap_std::time::SystemTime;

use super::layout::{inside, is_within};
use super::record::Record;
use super::{Entry, Kind, ReadError, Repo};
use crate::error::{Context, Error, Result};
use crate::util::digest::Digest;
use crate::util::glob::{PathGlob, Wildcards};

/// An entry of `build_outputs`.
pub(super) struct Named {
    pub pattern: String,
    pub glob: PathGlob,
    /// Its leading names that have no wildcard.
    stem: String,
    /// Whether it spells out a name that never ships otherwise, such as `dist`.
    pub is_exception: bool,
}

impl Named {
    pub(super) fn all(repo: &Repo) -> Result<Vec<Self>> {
        let parse = |(index, text): (usize, &String)| {
            Self::new(repo, text).map_err(|error| {
                error
                    .at(repo.settings.locate(&["build_outputs", &index.to_string()]))
                    .help("give a file, a folder or a glob, relative to the repository's root")
            })
        };
        repo.config().build_outputs.iter().enumerate().map(parse).collect()
    }

    fn new(repo: &Repo, text: &str) -> Result<Self> {
        let names: Vec<_> = text.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
        if names.is_empty() || names.contains(&"..") {
            return Err(Error::usage(format!(
                "the build output `{text}` is not in the repository"
            )));
        }
        let pattern = names.join("/");
        let glob = PathGlob::new(&pattern, Wildcards::AcrossFolders)
            .or_usage(|| "`build_outputs` is wrong")?;
        let plain = names.iter().take_while(|name| !name.contains(['*', '?', '[', '{', '\\']));
        let stem = plain.copied().collect::<Vec<_>>().join("/");
        let is_exception = repo.packing.rules_see_package && is_left_out(repo, scope(repo), &stem);
        Ok(Self { pattern, glob, stem, is_exception })
    }

    /// Whether it may name `path`, or something in that folder.
    fn reaches(&self, repo: &Repo, path: &str) -> bool {
        let start = if self.stem.is_empty() { scope(repo) } else { &self.stem };
        is_within(path, start)
            || (is_within(start, path)
                && (self.is_exception || !is_left_out(repo, scope(repo), path)))
    }
}

/// The outputs that are on disk now.
pub(super) fn find(repo: &Repo, named: &[Named]) -> Result<Vec<Entry>> {
    if !named.is_empty() {
        let mut found = unlisted(repo, |path| named.iter().any(|it| it.reaches(repo, path)))?;
        found.retain(|entry| named.iter().any(|it| it.glob.covers(&entry.path)));
        return Ok(found);
    }
    let record = Record::read(repo);
    if !record.is_current(repo) {
        return Ok(Vec::new());
    }
    let leads_to_output = |path: &str| {
        let folder = format!("{path}/");
        let next = record.outputs.range(folder.clone()..).next();
        record.outputs.contains_key(path) || next.is_some_and(|(it, _)| it.starts_with(&folder))
    };
    let mut found = unlisted(repo, leads_to_output)?;
    found
        .retain(|entry| record.outputs.get(&entry.path) == Some(&Version::of(repo, entry).content));
    Ok(found)
}

/// The plugin's ignored files before a build.
pub(crate) struct Snapshot {
    scope: String,
    files: BTreeMap<String, Version>,
}

struct Version {
    content: Digest,
    written: Option<SystemTime>,
}

impl Snapshot {
    /// None if `build_outputs` says what ships.
    pub(crate) fn take(repo: &Repo) -> Result<Option<Self>> {
        let is_needed = repo.config().build_outputs.is_empty();
        is_needed.then(|| Self::of(repo, scope(repo))).transpose()
    }

    fn of(repo: &Repo, scope: &str) -> Result<Self> {
        let may_ship = |path: &str| {
            is_within(path, scope) || (is_within(scope, path) && !is_left_out(repo, scope, path))
        };
        let files = unlisted(repo, may_ship)?.into_iter();
        let files = files.map(|entry| (entry.path.clone(), Version::of(repo, &entry))).collect();
        Ok(Self { scope: scope.into(), files })
    }

    /// Records what the build has changed since. Returns what it wrote again without a change.
    pub(super) fn record_changes(&self, built: &Repo) -> Result<Vec<String>> {
        let earlier = Record::read(built);
        let same_command = earlier.is_current(built);
        let (mut outputs, mut unchanged) = (BTreeMap::new(), Vec::new());
        for (path, now) in Self::of(built, &self.scope)?.files {
            let before = self.files.get(&path).filter(|before| before.content == now.content);
            let is_rewritten = before.is_some_and(|before| before.written != now.written);
            // A build may skip what is up to date, but another command may have dropped the file.
            let is_still_output =
                earlier.outputs.get(&path) == Some(&now.content) && (same_command || is_rewritten);
            if before.is_none() || is_still_output {
                outputs.insert(path, now.content);
            } else if is_rewritten {
                unchanged.push(path);
            }
        }
        let record = Record { command: built.build_command().map(Digest::of), outputs };
        if record != earlier && !(record.outputs.is_empty() && earlier.outputs.is_empty()) {
            record.write(built)?;
        }
        Ok(unchanged)
    }
}

impl Version {
    fn of(repo: &Repo, entry: &Entry) -> Self {
        let content = match repo.read_entry(entry, repo.limits().package_bytes) {
            Ok(bytes) => Digest::of(bytes),
            Err(ReadError::Link(target)) => Digest::of_parts(["link", &target]),
            // It cannot be packed. If the build made it, packing says so.
            Err(_) => Digest::of_parts(["unreadable"]),
        };
        let metadata = repo.dir().ok().and_then(|dir| dir.symlink_metadata(entry.location()).ok());
        Self { content, written: metadata.and_then(|it| it.modified().ok()) }
    }
}

/// The folder in which outputs are looked for. The build may make the manifest, too.
fn scope(repo: &Repo) -> &str {
    repo.plugin_dir.as_deref().unwrap_or_default()
}

fn is_left_out(repo: &Repo, scope: &str, path: &str) -> bool {
    match inside(scope, path) {
        Some(inner) => repo.packing.left_out_part(inner).is_some(),
        None => repo.packing.has_litter(path),
    }
}

/// The files and links that Git does not list, in the folders and with the paths that are `wanted`.
/// A developer's own state is never among them.
fn unlisted(repo: &Repo, wanted: impl Fn(&str) -> bool) -> Result<Vec<Entry>> {
    let Ok(root) = repo.dir() else { return Ok(Vec::new()) };
    let local_state = repo.packing.local_state();
    let (mut pending, mut found) = (vec![PathBuf::new()], Vec::new());
    while let Some(folder) = pending.pop() {
        let shown = Path::new(".").join(&folder);
        let cannot = || format!("cannot list `{}`", shown.display());
        // An ignored folder may belong to another user, such as a container's.
        let Ok(items) = root.read_dir(&shown) else { continue };
        for item in items {
            let item = item.or_usage(cannot)?;
            let location = folder.join(item.file_name());
            let path = location.to_string_lossy().into_owned();
            if item.file_name() == ".git" || !wanted(&path) {
                continue;
            }
            if item.file_type().or_usage(cannot)?.is_dir() {
                pending.push(location);
            } else if repo.entry(&path).is_none_or(|listed| listed.is_output)
                && !local_state.covers(inside(scope(repo), &path).unwrap_or(&path))
            {
                let entry = Entry::of(&item, location).or_usage(cannot)?;
                let entry = entry.filter(|entry| entry.kind != Kind::Special);
                found.extend(entry.map(|entry| Entry { is_output: true, ..entry }));
            }
        }
    }
    Ok(found)
}
