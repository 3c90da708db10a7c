//! One web file of the plugin.

use std::ops::Range;

use a0kit_sdk::{Finding, Repo};
use syntax::paths;

use crate::{Document, Outline};

/// The folders of a plugin that A0 serves.
const SERVED: [&str; 2] = ["webui/", "extensions/webui/"];

pub(crate) struct File {
    /// Its path inside the plugin.
    pub inner: String,
    pub document: Document,
    pub outline: Outline,
    /// Whether A0 loads it, or a file that A0 loads names it.
    pub is_loaded: bool,
}

pub(super) fn is_served(inner: &str) -> bool {
    SERVED.iter().any(|folder| inner.starts_with(folder))
}

impl File {
    pub fn name(&self) -> &str {
        paths::file_name(&self.inner)
    }

    pub fn is_extension(&self) -> bool {
        self.inner.starts_with("extensions/")
    }

    pub fn is_settings_page(&self) -> bool {
        self.inner == "webui/config.html"
    }

    /// Whether A0 loads it by itself, or offers the user a button that does.
    pub fn is_entry(&self) -> bool {
        self.is_extension() || self.is_settings_page() || self.inner == "webui/main.html"
    }

    /// Reports a fault here. In a file that nothing loads it is a warning.
    pub fn report(&self, repo: &Repo, span: &Range<usize>, finding: Finding) {
        let finding = finding.span(&self.document.path, span.clone());
        repo.report(self.lower_if_never_loaded(finding));
    }

    pub fn lower_if_never_loaded(&self, finding: Finding) -> Finding {
        if self.is_loaded {
            finding
        } else {
            finding.lower("no page of the plugin loads this file")
        }
    }
}
