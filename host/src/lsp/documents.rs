//! The files that are open in the editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use a0kit_text::BOM;
use url::Url;

use super::client::path_of;
use crate::repo::{Limits, Unsaved};
use crate::util::files;

pub(super) struct Document {
    /// As the editor spells it.
    pub uri: Url,
    /// Without links.
    pub path: PathBuf,
    pub version: i32,
    pub text: Arc<str>,
    encoding: Encoding,
    is_edited: bool,
}

/// How a file is saved. Rules judge that too, and an editor's text does not show it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf8WithBom,
    Other,
}

impl Encoding {
    fn of(path: &Path) -> Self {
        match files::read(path, Limits::default().file_bytes).map(String::from_utf8) {
            Ok(Ok(text)) if text.starts_with(BOM) => Self::Utf8WithBom,
            Ok(Err(_)) => Self::Other,
            _ => Self::Utf8,
        }
    }
}

impl Document {
    /// What saving it would write. None if only the file on disk can tell.
    fn as_saved(&self) -> Option<Arc<str>> {
        match self.encoding {
            Encoding::Other if !self.is_edited => None,
            Encoding::Utf8WithBom if !self.text.starts_with(BOM) => {
                Some(format!("{BOM}{}", self.text).into())
            }
            _ => Some(self.text.clone()),
        }
    }
}

/// The latest change comes last. That one counts if links have let a file be opened twice.
#[derive(Default)]
pub(super) struct Documents(Vec<Document>);

impl Documents {
    pub(super) fn open(&mut self, uri: Url, version: i32, text: String) {
        self.close(&uri);
        let Some(path) = path_of(&uri).map(|path| without_links(&path)) else { return };
        let (encoding, text) = (Encoding::of(&path), text.into());
        self.0.push(Document { uri, path, version, text, encoding, is_edited: false });
    }

    pub(super) fn change(&mut self, uri: &Url, version: i32, text: String) {
        if let Some(document) = self.close(uri) {
            self.0.push(Document { version, text: text.into(), is_edited: true, ..document });
        }
    }

    pub(super) fn save(&mut self, uri: &Url) {
        if let Some(document) = self.0.iter_mut().find(|it| it.uri == *uri) {
            (document.encoding, document.is_edited) = (Encoding::of(&document.path), false);
        }
    }

    pub(super) fn close(&mut self, uri: &Url) -> Option<Document> {
        Some(self.0.remove(self.0.iter().position(|it| it.uri == *uri)?))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Document> {
        self.0.iter()
    }

    pub(super) fn get(&self, uri: &Url) -> Option<&Document> {
        self.0.iter().find(|it| it.uri == *uri)
    }

    pub(super) fn at(&self, path: &Path) -> Option<&Document> {
        self.0.iter().rfind(|it| it.path == path)
    }

    pub(super) fn unsaved_in(&self, root: &Path) -> Unsaved {
        let text = |it: &Document| {
            Some((it.path.strip_prefix(root).ok()?.to_str()?.to_owned(), it.as_saved()?))
        };
        self.0.iter().filter_map(text).collect()
    }
}

/// The path need not exist.
pub(super) fn without_links(path: &Path) -> PathBuf {
    let resolve = |start: &Path| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.components().chain(rest.components()).collect())
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.into())
}
