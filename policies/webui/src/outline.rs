//! What one web file loads and defines.

use std::ops::Range;

use a0kit_sdk::{Finding, Repo};
use syntax::paths;

/// How a URL is used, which decides what it is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// A module that a script imports.
    Import,
    /// A script, style sheet or image of a page.
    Asset,
    /// An `x-component` or a modal.
    Component,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    pub url: String,
    pub usage: Usage,
    pub span: Range<usize>,
    /// Whether the script that makes it stops loading when it is missing.
    pub is_static: bool,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub(crate) references: Vec<Reference>,
    /// The ids of its `x-extension` elements, where HTML extensions go.
    pub surfaces: Vec<String>,
    /// The points at which it calls JavaScript extensions.
    pub script_points: Vec<String>,
    /// Why some of it could not be understood.
    pub fault: Option<Finding>,
    pub(crate) path: String,
}

impl Outline {
    /// None for a file that is neither HTML nor JavaScript, or whose text is not `wanted`.
    pub fn read(repo: &Repo, path: &str, wanted: impl FnOnce(&str) -> bool) -> Option<Self> {
        let is_markup = match paths::extension(path).as_str() {
            "html" | "htm" | "xhtml" => true,
            "js" | "mjs" => false,
            _ => return None,
        };
        let mut outline = Self { path: path.to_owned(), ..Self::default() };
        match repo.text(path) {
            Ok(text) if !wanted(&text) => return None,
            Ok(text) if is_markup => outline.markup(&text),
            Ok(text) => outline.script(&text, 0),
            Err(error) => outline.fault = Some(Finding::unreadable(path, &error)),
        }
        Some(outline)
    }
}
