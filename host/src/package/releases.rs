//! The plugin as users get it from Git: as it is now, and as it was at its previous release.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use serde::Deserialize;

use super::Package;
use crate::error::{Context, Error, Help, Result};
use crate::repo::{Blob, Commit, Entry, History, Kind, MANIFEST, ReadError, Repo};
use crate::util::digest::Digest;
use crate::util::yaml::Document;

/// A larger file that only serves the plugin's development, such as a test's video, is left out.
const SCAFFOLDING_BYTES: u64 = 1 << 20;

pub(crate) struct Releases {
    /// What a clone would hold once the work tree is committed.
    pub committed: Release,
    /// That with the outputs of the build, so that no update is blamed for lacking them.
    pub next: Release,
    pub earlier: Option<Earlier>,
}

pub(crate) struct Earlier {
    /// Its tag, or what `--from` gave.
    pub name: String,
    pub release: Release,
    /// Those of the plugin, and not of its scaffolding, that differ in the work tree.
    pub changed_files: Vec<String>,
}

/// The files of one commit.
pub(crate) struct Release {
    files: BTreeMap<String, Blob>,
    pub digest: Digest,
}

impl Releases {
    /// None unless the manifest is at the root, since A0 clones no other plugin.
    pub(crate) fn of(repo: &Repo, from: Option<&str>) -> Result<Option<Self>> {
        if repo.plugin_dir.as_deref() != Some("") {
            return Ok(None);
        }
        let (mut committed, mut outputs) = (BTreeMap::new(), BTreeMap::new());
        let local_state = repo.packing.local_state();
        for entry in repo.entries() {
            // A developer's own state may hold keys. Where Git cannot say whether it is committed,
            // only an empty file such as a switch is taken to be.
            let is_public = entry.is_tracked.unwrap_or(entry.size == 0);
            let belongs = match entry.ships {
                true => is_public || !local_state.covers(&entry.path),
                false => entry.is_tracked == Some(true) && entry.size <= SCAFFOLDING_BYTES,
            };
            if belongs && matches!(entry.kind, Kind::File | Kind::Link) {
                let files = if entry.is_output { &mut outputs } else { &mut committed };
                files.insert(entry.path.clone(), read(repo, entry)?);
            }
        }
        outputs.extend(committed.clone());
        let committed = Release::new(committed);
        let earlier = match from {
            Some(revision) => Some(Earlier::named(repo, revision, &committed)?),
            None => Earlier::tagged(repo, &committed),
        };
        Ok(Some(Self { committed, next: Release::new(outputs), earlier }))
    }
}

fn read(repo: &Repo, entry: &Entry) -> Result<Blob> {
    let (content, is_link) = match repo.read_entry(entry, repo.limits().package_bytes) {
        Err(ReadError::Link(target)) => (target.into(), true),
        read => {
            let read = read.or_usage(|| format!("cannot read `{}`", entry.path));
            (read.help("make it readable")?.into(), false)
        }
    };
    Ok(Blob { content, is_executable: entry.executable, is_link })
}

impl Earlier {
    /// The newest tag with other files. One with the work tree's files is this very release.
    fn tagged(repo: &Repo, now: &Release) -> Option<Self> {
        let history = History::of(repo)?;
        let mut releases = (history.tags()?)
            .map_while(|(name, commit)| Self::at(repo, &history, name, commit, now));
        releases.find(|release| !release.changed_files.is_empty())
    }

    fn named(repo: &Repo, revision: &str, now: &Release) -> Result<Self> {
        let history = History::of(repo);
        let found = history.as_ref().and_then(|history| Some((history, history.find(revision)?)));
        let (history, commit) = found.ok_or_else(|| {
            Error::usage(format!("`--from {revision}` names no commit of this repository"))
                .help("give a tag, a branch or a commit; in a shallow clone, fetch it first")
        })?;
        Self::at(repo, history, revision.into(), commit, now).ok_or_else(|| {
            let name = Package::name_of(repo);
            Error::usage(format!("`--from {revision}` has no plugin `{name}` that can be read"))
                .help(format!("give a commit whose `{MANIFEST}` is at the root and has that name"))
        })
    }

    /// None unless the commit has the same plugin at its root.
    fn at(
        repo: &Repo,
        history: &History,
        name: String,
        commit: Commit,
        now: &Release,
    ) -> Option<Self> {
        #[derive(Deserialize)]
        struct Manifest {
            name: String,
        }

        let ships = |path: &str| repo.packing.left_out_part(path).is_none();
        let wanted = |path: &str, size| ships(path) || size <= SCAFFOLDING_BYTES;
        let files = history.files(commit, wanted, repo.limits().package_bytes)?;
        let manifest = files.get(MANIFEST)?.content.to_vec();
        let manifest = Document::new(MANIFEST, manifest, repo.limits().yaml_depth).ok()?;
        if manifest.parse_loosely::<Manifest>().ok()?.name.trim() != Package::name_of(repo) {
            return None;
        }
        let paths: BTreeSet<_> = files.keys().chain(now.files.keys()).collect();
        let differs = |path: &&String| match files.get(*path).zip(now.files.get(*path)) {
            Some((old, new)) => !without_cr(old).eq(without_cr(new)),
            None => true,
        };
        let changed_files =
            paths.into_iter().filter(|it| ships(it)).filter(differs).cloned().collect();
        let release = Release::new(files);
        // A path such as `..` is in no commit that Git would check out.
        release.archive().ok().map(|_| Self { name, release, changed_files })
    }
}

/// A checkout may have other line ends than its commit.
fn without_cr(blob: &Blob) -> impl Iterator<Item = &u8> {
    blob.content.iter().filter(|&&byte| byte != b'\r')
}

impl Release {
    fn new(files: BTreeMap<String, Blob>) -> Self {
        let parts = files.iter().flat_map(|(path, blob)| [path.as_bytes(), &blob.content]);
        Self { digest: Digest::of_parts(parts), files }
    }

    /// A tar archive.
    pub(crate) fn archive(&self) -> io::Result<Vec<u8>> {
        let mut archive = tar::Builder::new(Vec::new());
        for (path, Blob { content, is_executable, is_link }) in &self.files {
            let mut header = tar::Header::new_gnu();
            header.set_mode(if *is_executable { 0o755 } else { 0o644 });
            header.set_size(if *is_link { 0 } else { content.len() as u64 });
            if *is_link {
                header.set_entry_type(tar::EntryType::Symlink);
                archive.append_link(&mut header, path, &*String::from_utf8_lossy(content))?;
            } else {
                archive.append_data(&mut header, path, &content[..])?;
            }
        }
        archive.into_inner()
    }
}
