//! The zip that users get. The same files give the same bytes, on any machine.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::sync::Arc;

use bytes::Bytes;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::error::{Context, Error, Help, Result};
use crate::finding::Finding;
use crate::place::Place;
use crate::repo::{Entry, Kind, Repo};
use crate::report;
use crate::util::digest::Digest;

#[derive(Clone)]
pub struct Package {
    /// The manifest's. Empty if that has none, which is for A0 to refuse.
    pub name: String,
    pub zip: Bytes,
    pub digest: Digest,
    /// Sorted, each with its path inside the plugin.
    pub files: Arc<[String]>,
    /// One for each link or special file that was left out.
    pub warnings: Vec<Finding>,
}

impl Package {
    pub fn of(repo: &Repo) -> Result<Self> {
        if repo.plugin_dir.is_none() {
            return Err(Error::usage(format!(
                "`{}` has no plugin, or several",
                repo.path.display()
            ))
            .help("put `plugin.yaml` at the root, or name its folder as `plugin_dir`"));
        }
        let (members, warnings) = members(repo);
        let limit = repo.limits().package_bytes;
        if members.values().fold(0, |sum: u64, entry| sum.saturating_add(entry.size)) > limit {
            return Err(Error::usage(format!(
                "the plugin is larger than the limit of {limit} bytes"
            ))
            .help("name what should not ship in `.gitignore`, or raise `limits.package_bytes`"));
        }
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, Entry { path, executable, .. }) in &members {
            let cannot = || format!("cannot pack `{path}`");
            let content = repo.read_up_to(path, limit).or_usage(cannot).help("make it readable")?;
            let options = SimpleFileOptions::default()
                .last_modified_time(DateTime::default())
                .unix_permissions(if *executable { 0o755 } else { 0o644 });
            zip.start_file(name, options).or_usage(cannot)?;
            zip.write_all(&content).or_no_verdict(cannot)?;
        }
        let zip = Bytes::from(zip.finish().or_no_verdict(|| "cannot finish the zip")?.into_inner());
        let (name, digest) = (Self::name_of(repo), Digest::of(&zip));
        Ok(Self { name, zip, digest, files: members.into_keys().collect(), warnings })
    }

    /// The same, off the threads that keep A0's boot going.
    pub async fn pack(repo: Arc<Repo>) -> Result<Self> {
        let packed = tokio::task::spawn_blocking(move || Self::of(&repo)).await;
        packed.or_no_verdict(|| "a0kit failed while packing")?
    }

    /// The name that A0 installs the plugin under.
    pub fn name_of(repo: &Repo) -> String {
        repo.plugin_name().unwrap_or_default().trim().into()
    }

    pub fn summary(&self) -> report::Package {
        report::Package {
            digest: self.digest,
            files: self.files.len(),
            bytes: self.zip.len() as u64,
        }
    }
}

/// Each member's name with the file that fills it.
fn members(repo: &Repo) -> (BTreeMap<String, Entry>, Vec<Finding>) {
    let (mut members, mut warnings) = (BTreeMap::new(), Vec::new());
    for (name, entry) in repo.shipped().filter(|(name, _)| !is_local_state(name)) {
        let files = match entry.kind {
            Kind::File => vec![(name.to_owned(), entry)],
            Kind::Link => behind_link(repo, name, entry),
            Kind::Submodule | Kind::Special => Vec::new(),
        };
        if files.is_empty() {
            let message =
                format!("`{name}` is left out of the package: it leads to no file that may ship");
            let warning = Finding::warning(message).at(Place::file(&entry.path));
            warnings.push(warning.help("put a regular file in its place, or remove it"));
        }
        members.extend(files.into_iter().map(|(name, entry)| (name, entry.clone())));
    }
    (members, warnings)
}

/// A0 would unpack a link as a text file, so it gets the listed files that the link leads to.
fn behind_link<'a>(repo: &'a Repo, name: &str, link: &Entry) -> Vec<(String, &'a Entry)> {
    let target = repo.dir().ok().and_then(|dir| dir.canonicalize(&link.path).ok());
    let Some(target) = target.as_deref().and_then(|path| path.to_str()) else { return Vec::new() };
    let files =
        repo.entries().iter().filter(|it| it.kind == Kind::File && !is_local_state(&it.path));
    let renamed = files.filter_map(|entry| {
        let rest = entry.path.strip_prefix(target)?;
        (rest.is_empty() || rest.starts_with('/')).then(|| (format!("{name}{rest}"), entry))
    });
    renamed.collect()
}

/// Whether it is a developer's secrets, bytecode, or what A0 wrote into an installed copy.
fn is_local_state(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let is_sample = [".example", ".sample", ".template"].iter().any(|end| file.ends_with(end));
    (file == ".env" || (file.starts_with(".env.") && !is_sample))
        || name.split('/').any(|part| part == "__pycache__")
        || file.ends_with(".pyc")
        || file.ends_with(".pyo")
        || matches!(name, "config.json" | "execute_record.json")
        || name.starts_with(".toggle-")
}
