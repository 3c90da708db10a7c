//! The zip that users get. The same files give the same bytes, on any machine.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::left_out;
use crate::error::{Context, Error, Help, Result};
use crate::finding::Finding;
use crate::repo::{Entry, Kind, Limits, MANIFEST, Repo};
use crate::report::{self, PluginReport};
use crate::util::destination::Destination;
use crate::util::digest::Digest;

#[derive(Clone)]
pub(crate) struct Package {
    /// The manifest's. Empty if that has none, which is for A0 to refuse.
    pub name: String,
    pub zip: Bytes,
    pub digest: Digest,
    /// Sorted, each with its path inside the plugin.
    pub files: Arc<[String]>,
    /// Those of them that Git ignores.
    pub outputs: Vec<String>,
    /// What is left out, although the plugin may need it.
    pub warnings: Vec<Finding>,
    /// What each file held, by its path in the repository.
    contents: Arc<BTreeMap<String, Digest>>,
}

impl Package {
    pub(crate) fn of(repo: &Repo) -> Result<Self> {
        repo.require_plugin_dir()?;
        if repo.plugin_dir.is_none() {
            return Err(Error::usage(format!(
                "`{}` has no plugin, or several",
                repo.path.display()
            ))
            .help("put `plugin.yaml` at the root, or name its folder as `plugin_dir`"));
        }
        let mut members = repo.packed()?;
        let warnings = left_out::warnings(repo, &members)?;
        members.retain(|(_, entry)| entry.kind == Kind::File);
        let (zip, contents) = write(repo, &members, repo.limits().package_bytes)?;
        let outputs = members.iter().filter(|(_, entry)| entry.is_output);
        Ok(Self {
            name: Self::name_of(repo),
            digest: Digest::of(&zip),
            zip: zip.into(),
            outputs: outputs.map(|(name, _)| name.clone()).collect(),
            files: members.into_iter().map(|(name, _)| name).collect(),
            warnings,
            contents: Arc::new(contents),
        })
    }

    /// Fails if a file that the rules read, given with its digest, is not what was packed.
    pub(crate) fn require_same_as(&self, judged: &BTreeMap<String, Digest>) -> Result<()> {
        let differs = |path, digest| self.contents.get(path).is_some_and(|packed| packed != digest);
        match judged.iter().find(|&(path, digest)| differs(path, digest)) {
            Some((path, _)) => Err(Error::no_verdict(format!(
                "`{path}` changed while it was checked"
            ))
            .help("run again; if `build` starts a program that writes it, wait for that program")),
            None => Ok(()),
        }
    }

    /// The same, off the threads that keep A0's boot going.
    pub(crate) async fn pack(repo: Arc<Repo>) -> Result<Self> {
        let packed = tokio::task::spawn_blocking(move || Self::of(&repo)).await;
        packed.or_no_verdict(|| "a0kit failed while packing")?
    }

    /// Writes the zip to a file that is new or holds an earlier package.
    pub(crate) fn save(&self, path: &Path, limits: Limits) -> Result<()> {
        let is_earlier = |old: Vec<u8>| is_package(path, &old, limits.package_bytes);
        Destination::new(path, "a package that a0kit wrote", is_earlier)?.write(&self.zip)
    }

    /// The name that A0 installs the plugin under.
    pub(crate) fn name_of(repo: &Repo) -> String {
        repo.plugin_name().unwrap_or_default().trim().into()
    }

    pub(crate) fn summary(&self) -> report::Package {
        let (files, bytes) = (self.files.len(), self.zip.len() as u64);
        report::Package { digest: self.digest, files, bytes }
    }

    pub(crate) fn add_to(&self, report: &mut PluginReport) {
        report.package = Some(self.summary());
        report.warnings.extend(self.warnings.iter().cloned());
    }
}

/// The zip, and the digest of each file in it.
fn write(
    repo: &Repo,
    members: &[(String, Entry)],
    limit: u64,
) -> Result<(Vec<u8>, BTreeMap<String, Digest>)> {
    if members.iter().fold(0, |sum: u64, (_, entry)| sum.saturating_add(entry.size)) > limit {
        return Err(Error::usage(format!("the plugin is larger than the limit of {limit} bytes"))
            .help("name what should not ship in `.gitignore`, or raise `limits.package_bytes`"));
    }
    let (mut zip, mut contents) = (ZipWriter::new(Cursor::new(Vec::new())), BTreeMap::new());
    for (name, entry) in members {
        let cannot = || format!("cannot pack `{}`", entry.path);
        let content = repo.read_entry(entry, limit).or_usage(cannot).help("make it readable")?;
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::default())
            .unix_permissions(if entry.executable { 0o755 } else { 0o644 });
        zip.start_file(name, options).or_usage(cannot)?;
        zip.write_all(&content).or_no_verdict(cannot)?;
        contents.insert(entry.path.clone(), Digest::of(content));
    }
    Ok((zip.finish().or_no_verdict(|| "cannot finish the zip")?.into_inner(), contents))
}

/// Only a zip that a0kit wrote comes out the same, byte for byte, when it is packed again.
fn is_package(path: &Path, bytes: &[u8], limit: u64) -> bool {
    let Ok(old) = Repo::open(path) else { return false };
    let members: Vec<_> = old.entries().iter().map(|it| (it.path.clone(), it.clone())).collect();
    old.entry(MANIFEST).is_some()
        && write(&old, &members, limit).is_ok_and(|(again, _)| again == bytes)
}
