//! A rule's view of the repository.

use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use serde::de::DeserializeOwned;

use crate::host::Host;
use crate::{A0, Entry, Finding, Outcome, Place, ReadError, Stop, skip};

type Memos = BTreeMap<(TypeId, String), Rc<dyn Any>>;

/// The repository under test. Paths are relative to its root and use `/`.
pub struct Repo {
    host: Rc<dyn Host>,
    entries: OnceCell<Vec<Entry>>,
    plugin_dir: OnceCell<Option<String>>,
    memos: RefCell<Memos>,
    /// Those whose key is the one file that they depend on.
    file_memos: RefCell<Memos>,
    /// The files that [`Self::text_lossy`] decoded itself. a0kit cannot count bytes in these.
    decoded: RefCell<BTreeMap<String, String>>,
}

impl Repo {
    pub(crate) fn new(host: Rc<dyn Host>) -> Self {
        Self {
            host,
            entries: OnceCell::new(),
            plugin_dir: OnceCell::new(),
            memos: RefCell::default(),
            file_memos: RefCell::default(),
            decoded: RefCell::default(),
        }
    }

    /// Everything but folders, sorted by path.
    pub fn entries(&self) -> &[Entry] {
        self.entries.get_or_init(|| self.host.entries())
    }

    /// The entries whose path starts with `prefix`, such as `docs/`.
    pub fn under(&self, prefix: &str) -> &[Entry] {
        let entries = self.entries();
        let rest = &entries[entries.partition_point(|entry| entry.path.as_str() < prefix)..];
        &rest[..rest.partition_point(|entry| entry.path.starts_with(prefix))]
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        let entries = self.entries();
        let index = entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()?;
        Some(&entries[index])
    }

    pub fn exists(&self, path: &str) -> bool {
        self.entry(path).is_some()
    }

    /// The file's exact bytes.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.host.read(path)
    }

    /// The file's text, without a byte order mark and with LF line ends.
    pub fn text(&self, path: &str) -> Result<String, ReadError> {
        self.host.read_text(path)
    }

    /// [`Self::text`] for a file in any encoding: UTF-16 is known by its byte order mark, and any
    /// other byte that is not UTF-8 is taken for Latin-1. Findings in such a file lose their edits.
    pub fn text_lossy(&self, path: &str) -> Result<String, ReadError> {
        match self.text(path) {
            Err(ReadError::NotUtf8(_)) => {
                let text = decode(&self.bytes(path)?);
                self.decoded.borrow_mut().insert(path.into(), text.clone());
                Ok(text)
            }
            read => read,
        }
    }

    /// The folder that holds the plugin, empty for the root. Skips the rule when there is none.
    pub fn plugin_dir(&self) -> Outcome<&str> {
        match self.plugin_dir.get_or_init(|| self.host.plugin_dir()) {
            Some(dir) => Ok(dir),
            None => skip("no plugin was found"),
        }
    }

    /// The repository path of a file of the plugin.
    pub fn plugin_path(&self, path: &str) -> Outcome<String> {
        Ok(match self.plugin_dir()? {
            "" => path.to_owned(),
            dir => format!("{dir}/{path}"),
        })
    }

    /// What users get, each with its path inside the plugin.
    pub fn shipped(&self) -> Outcome<impl Iterator<Item = (&str, &Entry)>> {
        let prefix = self.plugin_path("")?;
        let shipped = self.under(&prefix).iter().filter(|entry| entry.ships);
        Ok(shipped.map(move |entry| (&entry.path[prefix.len()..], entry)))
    }

    /// Computes a value once for all rules of this component, so that a file is parsed once.
    /// The type and `key` together name the value.
    pub fn memo<T: 'static>(&self, key: &str, compute: impl FnOnce() -> T) -> Rc<T> {
        remember(&self.memos, key, compute)
    }

    /// [`Self::memo`] for a value that depends on the content of no file but the one at `path`.
    /// In an editor it is kept from one keystroke to the next, until that file changes.
    pub fn memo_of_file<T: 'static>(&self, path: &str, compute: impl FnOnce() -> T) -> Rc<T> {
        remember(&self.file_memos, path, compute)
    }

    /// Drops all that may depend on the content of these files.
    pub(crate) fn forget(&mut self, changed: &[String]) {
        self.entries.take();
        self.memos.take();
        self.file_memos.get_mut().retain(|(_, path), _| !changed.contains(path));
        self.decoded.get_mut().retain(|path, _| !changed.contains(path));
    }

    /// Records a fault against the running rule.
    pub fn report(&self, mut finding: Finding) {
        let decoded = self.decoded.borrow();
        if let Some(text) = finding.path.as_ref().and_then(|path| decoded.get(path))
            && let Place::Span(span) = &finding.place
        {
            finding.place = position(text.get(..span.start).unwrap_or_default());
        }
        if finding.edits.iter().any(|edit| decoded.contains_key(&edit.path)) {
            finding.edits.clear();
        }
        self.host.report(finding);
    }

    /// The profile in force.
    pub fn profile(&self) -> String {
        self.host.profile()
    }

    /// The running rule's `options`. Give `T` defaults: without any it is read from `{}`.
    pub fn options<T: DeserializeOwned>(&self) -> Outcome<T> {
        serde_json::from_str(&self.host.options())
            .map_err(|error| Stop::BadOptions(without_position(&error)))
    }

    /// A top-level key of `a0kit.yml` or `.devkit.yml`.
    pub fn setting<T: DeserializeOwned>(&self, key: &str) -> Outcome<Option<T>> {
        let json = self.host.setting(key);
        json.map(|json| serde_json::from_str(&json))
            .transpose()
            .map_err(|error| Stop::Other(format!("the setting `{key}` is wrong: {error}")))
    }

    /// What Agent Zero offers, release by release.
    pub fn a0(&self) -> A0<'_> {
        A0 { host: &*self.host }
    }
}

fn remember<T: 'static>(memos: &RefCell<Memos>, key: &str, compute: impl FnOnce() -> T) -> Rc<T> {
    let key = (TypeId::of::<T>(), key.to_owned());
    let known = memos.borrow().get(&key).cloned();
    known.and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
        let value = Rc::new(compute());
        memos.borrow_mut().insert(key, value.clone());
        value
    })
}

fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => bytes.utf8_chunks().fold(String::new(), |mut text, chunk| {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
            text
        }),
    };
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The place that follows `before`.
fn position(before: &str) -> Place {
    let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
    Place::Position { line: before.split('\n').count() as u32, column: column as u32 }
}

/// The position counts in JSON that the user never saw.
fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}
