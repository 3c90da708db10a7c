//! The plugin's `plugin.yaml`.

use std::ops::Deref;
use std::rc::Rc;

use a0kit_sdk::{Outcome, Repo, skip};

use crate::yaml::{self, Document};

/// A `plugin.yaml` that holds a mapping.
pub struct Manifest(Rc<Document>);

impl Manifest {
    pub const FILE: &str = "plugin.yaml";

    /// Skips the rule when there is none: `manifest/missing` or `manifest/invalid` says why.
    pub fn load(repo: &Repo) -> Outcome<Self> {
        let path = repo.plugin_path(Self::FILE)?;
        match yaml::load(repo, &path) {
            Ok(document) if document.root.entries().is_some() => Ok(Self(document)),
            _ if repo.exists(&path) => skip("the manifest is not a YAML mapping"),
            _ => skip("there is no manifest"),
        }
    }

    /// The name that A0 installs the plugin under.
    pub fn name(&self) -> Option<&str> {
        self.string("name")
    }

    /// A field that is a string and not blank.
    pub fn string(&self, field: &str) -> Option<&str> {
        self.root.get(field)?.as_str().filter(|text| !text.trim().is_empty())
    }
}

impl Deref for Manifest {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.0
    }
}
