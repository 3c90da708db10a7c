//! A plugin's repository: its configuration and a read-only tree of its files.

mod archive;
mod built;
mod config;
mod entry;
mod git;
mod layout;
mod limits;
mod secrets;
mod settings;
mod store;
mod walk;

use std::io;
use std::path::{Path, PathBuf};

use a0kit_text::NotUtf8;
use cap_std::fs::Dir;
pub use config::{Config, RuleSetting, Waiver};
pub use entry::{Entry, Kind, MANIFEST};
pub use limits::Limits;
pub use settings::Settings;

use self::git::Git;
use self::store::Store;
use crate::error::{Context, Error, Help, Result};
use crate::process::HostCode;
use crate::util::yaml::Document;

/// A Git checkout, a plain folder or a plugin's zip, as it was when it was opened.
#[derive(Default)]
pub struct Repo {
    /// As the user gave it.
    pub path: PathBuf,
    pub settings: Settings,
    /// Empty for the root. None when there is no plugin, or several and none is chosen.
    pub plugin_dir: Option<String>,
    pub commit: Option<String>,
    /// Refused, unless the command that opened it allows it.
    pub host_code: HostCode,
    entries: Vec<Entry>,
    /// None for the empty repository, in which components describe themselves.
    store: Option<Store>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("it does not exist")]
    NotFound,
    #[error("it is a symbolic link to `{0}`")]
    Link(String),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than the limit of {0} bytes")]
    TooLarge(u64),
    #[error("it is not UTF-8 at line {}, column {}", .0.line, .0.column)]
    NotUtf8(NotUtf8),
    #[error(transparent)]
    Other(#[from] io::Error),
}

impl Entry {
    fn new(path: String, kind: Kind, size: u64, executable: bool) -> Self {
        Self { path, kind, size, executable, ships: false, not_utf8: None }
    }
}

impl Repo {
    pub fn open(path: &Path) -> Result<Self> {
        let store = Store::open(path)?;
        let settings = Settings::load(&store)?;
        let limit = settings.limits().files;
        let (mut entries, commit) = match &store {
            Store::Folder(dir) => {
                let git = Git::find(dir, path);
                (walk::list(dir, git.as_ref(), limit)?, git.and_then(|git| git.commit()))
            }
            Store::Zip(archive) => (archive.entries(), None),
        };
        if entries.len() > limit {
            let message = format!("`{}` has more than the limit of {limit} files", path.display());
            return Err(Error::usage(message)
                .help("name generated folders in `.gitignore`, or raise `limits.files`"));
        }
        entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let plugin_dir = layout::plugin_dir(&entries, &settings)?;
        if let Some(dir) = &plugin_dir {
            entries.iter_mut().for_each(|entry| entry.ships = layout::ships(dir, entry));
        }
        let (path, store) = (path.into(), Some(store));
        let repo = Self { path, settings, plugin_dir, commit, entries, store, ..Self::default() };
        repo.learn_secrets();
        Ok(repo)
    }

    /// Only the configuration and the lock, for commands that may run in any folder, however large.
    pub fn open_unlisted(path: &Path) -> Result<Self> {
        let store = Store::open(path)?;
        let settings = Settings::load(&store)?;
        Ok(Self { path: path.into(), settings, store: Some(store), ..Self::default() })
    }

    pub fn with_host_code(self, host_code: HostCode) -> Self {
        Self { host_code, ..self }
    }

    pub fn config(&self) -> &Config {
        &self.settings.config
    }

    pub fn limits(&self) -> Limits {
        self.settings.limits()
    }

    /// The folder, for writes that cannot leave it. A zip has none.
    pub fn dir(&self) -> Result<&Dir> {
        match &self.store {
            Some(Store::Folder(dir)) => Ok(dir),
            _ => Err(Error::usage(format!("`{}` is not a folder", self.path.display()))
                .help("unpack the zip, and give its folder")),
        }
    }

    /// Sorted by path.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        let index = self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()?;
        self.entries.get(index)
    }

    /// What users get, each with its path inside the plugin.
    pub fn shipped(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let shipped = self.entries.iter().filter(|entry| entry.ships);
        shipped.filter_map(|it| Some((layout::inside(self.plugin_dir.as_ref()?, &it.path)?, it)))
    }

    /// The repository path of a file of the plugin.
    pub fn plugin_path(&self, path: &str) -> Option<String> {
        Some(match self.plugin_dir.as_deref()? {
            "" => path.to_owned(),
            dir => format!("{dir}/{path}"),
        })
    }

    /// A listed file's bytes. Links are never followed.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.read_up_to(path, self.limits().file_bytes)
    }

    pub fn read_up_to(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        let (entry, store) =
            self.entry(path).zip(self.store.as_ref()).ok_or(ReadError::NotFound)?;
        let path = entry.not_utf8.as_deref().unwrap_or(path.as_ref());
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
    pub fn read_text(&self, path: &str) -> Result<String, ReadError> {
        a0kit_text::decode(self.read(path)?).map_err(ReadError::NotUtf8)
    }

    /// A file that steers a0kit, such as the lock. It counts even when Git ignores it.
    pub fn own_file(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let read = self.store.as_ref().map(|store| store.read(path.as_ref(), limit)).transpose();
        match read {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read
                .or_usage(|| format!("cannot read `{path}`"))
                .help("make it a regular file in the repository, within the `limits`"),
        }
    }

    /// [`Self::own_file`] for YAML.
    pub fn document(&self, path: &str) -> Result<Option<Document>> {
        let Limits { yaml_bytes, yaml_depth, .. } = self.limits();
        let bytes = self.own_file(path, yaml_bytes)?;
        bytes.map(|bytes| Document::new(path, bytes, yaml_depth)).transpose()
    }

    /// The manifest's `name`, if it can be read. Judging the manifest is left to the rules.
    pub fn plugin_name(&self) -> Option<String> {
        self.names()?.name
    }

    /// What users know the plugin as.
    pub fn plugin_title(&self) -> Option<String> {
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
