//! A repository's files, and how they are read.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::Dir;

use super::git::Git;
use super::store::{Store, Unsaved};
use super::walk::{self, Listing};
use super::{Config, Entry, Kind, Limits, MANIFEST, Packing, ReadError, Settings, layout};
use crate::error::{Context, Error, Help, Result};
use crate::process::HostCode;
use crate::util::yaml::Document;

/// A Git checkout, a plain folder or a plugin's zip, as it was when it was opened.
#[derive(Clone, Default)]
pub(crate) struct Repo {
    /// As the user gave it.
    pub path: PathBuf,
    pub settings: Settings,
    /// Empty for the root. None when there is no plugin, or several and none is chosen.
    pub plugin_dir: Option<String>,
    pub commit: Option<String>,
    /// Refused, unless the command that opened it allows it.
    pub host_code: HostCode,
    /// The files and the topmost folders that Git ignores.
    pub ignored: Vec<String>,
    /// What a bundle says of the package. Nothing ships before [`Self::with_packing`].
    pub packing: Packing,
    pub build: BuildState,
    pub(super) entries: Vec<Entry>,
    /// What Git tracks and a sparse checkout lacks.
    pub(super) absent: Vec<String>,
    /// None for the empty repository, in which components describe themselves.
    pub(super) store: Option<Arc<Store>>,
}

/// What is known of the outputs of `build`.
#[derive(Clone, Default)]
pub(crate) struct BuildState {
    /// Whether this command has run it.
    pub has_run: bool,
    /// The entries of `build_outputs` that match no file.
    pub missing: Vec<String>,
    /// Ignored files that it wrote again with the content that they had, and that do not ship.
    pub unchanged: Vec<String>,
}

impl Repo {
    /// Lists the files as Git does.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::open_unsaved(path, Unsaved::new())
    }

    /// Opens a folder as it would be if an editor saved these texts.
    pub(crate) fn open_unsaved(path: &Path, unsaved: Unsaved) -> Result<Self> {
        let mut repo = Self::of_store(path, Store::open(path, unsaved)?)?;
        let mut listing = Listing::default();
        match repo.store.as_deref() {
            Some(Store::Folder(dir, unsaved)) => {
                let git = Git::find(path)?;
                listing = walk::list(dir, unsaved, git.as_ref(), repo.limits().files)?;
                repo.commit = git.and_then(|git| git.commit());
            }
            Some(Store::Zip(archive)) => listing.entries = archive.entries(),
            None => {}
        }
        (repo.ignored, repo.absent) = (listing.ignored, listing.absent);
        repo.set_entries(listing.entries)?;
        repo.learn_secrets();
        Ok(repo)
    }

    /// Takes these as its files, and finds the plugin among them.
    pub(super) fn set_entries(&mut self, mut entries: Vec<Entry>) -> Result<()> {
        self.require_few_files(entries.len())?;
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        self.plugin_dir = layout::plugin_dir(&entries, &self.settings)?;
        self.entries = entries;
        if let Some(real) = self.plugin_dir.as_ref().and_then(|dir| self.resolve(dir.as_ref())) {
            self.plugin_dir = Some(real);
        }
        Ok(())
    }

    pub(super) fn require_few_files(&self, count: usize) -> Result<()> {
        let limit = self.limits().files;
        if count <= limit {
            return Ok(());
        }
        let message = format!("`{}` has more than the limit of {limit} files", self.path.display());
        Err(Error::usage(message).help(
            "name generated folders in `.gitignore`, narrow `build_outputs`, or raise `limits.files`",
        ))
    }

    /// The path without links, which is empty for the root. None if it leads nowhere, or outside.
    pub(super) fn resolve(&self, path: &Path) -> Option<String> {
        let real = self.dir().ok()?.canonicalize(path).ok()?.into_os_string().into_string().ok()?;
        Some(if real == "." { String::new() } else { real })
    }

    /// Only the configuration and the lock, for commands that may run in any folder, however large.
    pub(crate) fn open_unlisted(path: &Path) -> Result<Self> {
        Self::of_store(path, Store::open(path, Unsaved::new())?)
    }

    fn of_store(path: &Path, store: Store) -> Result<Self> {
        let settings = Settings::load(&store)?;
        Ok(Self { path: path.into(), settings, store: Some(store.into()), ..Self::default() })
    }

    pub(crate) fn with_host_code(self, host_code: HostCode) -> Self {
        Self { host_code, ..self }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.settings.config
    }

    pub(crate) fn limits(&self) -> Limits {
        self.settings.limits()
    }

    /// The folder, for writes that cannot leave it. A zip has none.
    pub(crate) fn dir(&self) -> Result<&Dir> {
        match self.store.as_deref() {
            Some(Store::Folder(dir, _)) => Ok(dir),
            _ => Err(Error::usage(format!("`{}` is not a folder", self.path.display()))
                .help("unpack the zip, and give its folder")),
        }
    }

    /// Sorted by path.
    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn entry(&self, path: &str) -> Option<&Entry> {
        let index = self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()?;
        self.entries.get(index)
    }

    /// The entry at `path`, or those in the folder at `path`.
    pub(crate) fn entries_at(&self, path: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        let folder = format!("{path}/");
        let first = self.entries.partition_point(|entry| entry.path < folder);
        let below = self.entries[first..].iter().take_while(move |it| it.path.starts_with(&folder));
        self.entry(path).into_iter().chain(below)
    }

    /// What users get, each with its path inside the plugin.
    pub(crate) fn shipped(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let shipped = self.entries.iter().filter(|entry| entry.ships);
        shipped.filter_map(|entry| Some((self.inside_plugin(&entry.path)?, entry)))
    }

    /// The path that a file of the repository has inside the plugin.
    pub(crate) fn inside_plugin<'a>(&self, path: &'a str) -> Option<&'a str> {
        layout::inside(self.plugin_dir.as_ref()?, path)
    }

    /// The `build` command. A zip has none, because it is built already.
    pub(crate) fn build_command(&self) -> Option<&str> {
        self.config().build.as_deref().filter(|it| !it.trim().is_empty() && self.dir().is_ok())
    }

    /// The entries of `build_outputs` that `build` has yet to make.
    pub(crate) fn unbuilt(&self) -> &[String] {
        let is_pending = self.build_command().is_some() && !self.build.has_run;
        if is_pending { &self.build.missing } else { &[] }
    }

    /// The repository path of a file of the plugin.
    pub(crate) fn plugin_path(&self, path: &str) -> Option<String> {
        Some(match self.plugin_dir.as_deref()? {
            "" => path.to_owned(),
            dir => format!("{dir}/{path}"),
        })
    }

    /// A listed file's bytes.
    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.read_up_to(path, self.limits().file_bytes)
    }

    pub(crate) fn read_up_to(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.read_entry(self.entry(path).ok_or(ReadError::NotFound)?, limit)
    }

    /// An entry that is a link is never followed.
    pub(crate) fn read_entry(&self, entry: &Entry, limit: u64) -> Result<Vec<u8>, ReadError> {
        let (store, path) = (self.store.as_ref().ok_or(ReadError::NotFound)?, entry.location());
        match entry.kind {
            Kind::File => store.read(path, limit).map_err(|error| match error.kind() {
                io::ErrorKind::FileTooLarge => ReadError::TooLarge(limit),
                _ => error.into(),
            }),
            Kind::Link => Err(ReadError::Link(store.link_target(path)?)),
            Kind::Submodule | Kind::Special => Err(ReadError::NotAFile),
        }
    }

    /// A listed file's text, without a byte order mark and with LF line ends.
    pub(crate) fn read_text(&self, path: &str) -> Result<String, ReadError> {
        a0kit_text::decode(self.read(path)?).map_err(ReadError::NotUtf8)
    }

    /// A file that steers a0kit, such as the lock. It counts even when Git ignores it.
    pub(crate) fn own_file(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let read = self.store.as_ref().map(|store| store.read(path.as_ref(), limit)).transpose();
        match read {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read
                .or_usage(|| format!("cannot read `{path}`"))
                .help("make it a regular file in the repository, within the `limits`"),
        }
    }

    /// [`Self::own_file`] for YAML.
    pub(crate) fn document(&self, path: &str) -> Result<Option<Document>> {
        let Limits { yaml_bytes, yaml_depth, .. } = self.limits();
        let bytes = self.own_file(path, yaml_bytes)?;
        bytes.map(|bytes| Document::new(path, bytes, yaml_depth)).transpose()
    }

    /// The manifest's `name`, if it can be read. Judging the manifest is left to the rules.
    pub(crate) fn plugin_name(&self) -> Option<String> {
        self.names()?.name
    }

    /// What users know the plugin as.
    pub(crate) fn plugin_title(&self) -> Option<String> {
        let from_manifest = || self.names().and_then(|names| names.title.or(names.name));
        self.config().display_name.clone().or_else(from_manifest)
    }

    fn names(&self) -> Option<Names> {
        self.document(&self.plugin_path(MANIFEST)?).ok()??.parse_loosely().ok()
    }
}

#[derive(serde::Deserialize)]
struct Names {
    name: Option<String>,
    #[serde(default, deserialize_with = "text_or_nothing")]
    title: Option<String>,
}

/// A title of the wrong type must not cost the plugin its name.
fn text_or_nothing<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let value: serde_json::Value = serde::Deserialize::deserialize(input)?;
    Ok(value.as_str().map(Into::into))
}
