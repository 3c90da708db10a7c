//! The plugin's web UI as the rules see it.

use std::cell::OnceCell;

use a0kit_sdk::{Finding, Kind, Repo};
use syntax::{Unbuilt, mentions};

use super::File;
use crate::Definitions;

pub(crate) struct Site {
    /// The name that A0 installs the plugin under.
    pub name: String,
    pub files: Vec<File>,
    /// What repository paths of the plugin start with.
    pub(super) folder: String,
    pub(super) unbuilt: Unbuilt,
    /// The paths of minified files and libraries, which are not parsed.
    pub(super) libraries: Vec<String>,
    pub(super) library_text: OnceCell<String>,
    pub(super) python_text: OnceCell<String>,
}

impl Site {
    pub fn file(&self, inner: &str) -> Option<&File> {
        self.files.iter().find(|file| file.inner == inner)
    }

    /// Whether any file's definitions pass the test.
    pub fn defines(&self, test: impl Fn(&Definitions) -> bool) -> bool {
        self.files.iter().any(|file| test(&file.outline.defines))
    }

    /// Whether users get a file at this path inside the plugin, or may get one.
    pub fn ships(&self, repo: &Repo, inner: &str) -> bool {
        let path = self.folder.clone() + inner;
        let mut folders = path.match_indices('/').filter_map(|(end, _)| repo.entry(&path[..end]));
        repo.entry(&path).is_some_and(|it| it.ships && it.kind == Kind::File)
            || self.unbuilt.covers(&path)
            || folders.any(|it| it.ships)
    }

    /// The paths inside the plugin that users get.
    pub fn shipped<'r>(&self, repo: &'r Repo) -> impl Iterator<Item = &'r str> {
        repo.shipped().into_iter().flatten().map(|(inner, _)| inner)
    }

    /// Whether a script that could not be read, or has yet to be built, may define a name.
    pub fn may_hide(&self, repo: &Repo, name: &str) -> bool {
        let libraries = self.library_text.get_or_init(|| joined(repo, self.libraries.iter()));
        let mut broken = self.files.iter().filter(|file| !file.outline.is_complete());
        !self.unbuilt.is_empty()
            || mentions(libraries, name)
            || broken.any(|file| mentions(&file.document.text, name))
    }

    /// All of the plugin's Python as one text.
    pub fn python(&self, repo: &Repo) -> &str {
        self.python_text.get_or_init(|| {
            let files = self.shipped(repo).filter(|inner| inner.ends_with(".py"));
            joined(repo, files.map(|inner| self.folder.clone() + inner))
        })
    }

    /// Lowers a finding about a URL when the plugin's Python changes what A0 serves.
    pub fn lower_if_routes_are_added(&self, repo: &Repo, finding: Finding) -> Finding {
        let python = self.python(repo);
        let adds_routes = ["add_url_rule(", "register_blueprint(", "webapp.route("]
            .iter()
            .any(|call| python.contains(call))
            || self.shipped(repo).any(|inner| inner.contains("/_serve_plugin_asset/"));
        if adds_routes { finding.lower("the plugin adds routes of its own") } else { finding }
    }
}

/// The rules on Python and on secrets report a file that cannot be read.
fn joined(repo: &Repo, paths: impl Iterator<Item = impl AsRef<str>>) -> String {
    paths.filter_map(|path| repo.text_lossy(path.as_ref()).ok()).collect::<Vec<_>>().join("\n")
}
