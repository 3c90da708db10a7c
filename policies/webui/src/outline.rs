//! What one web file loads and defines.

use std::ops::Range;

use a0kit_sdk::{Finding, ReadError, Repo};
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
    pub fn read(
        repo: &Repo,
        path: &str,
        wanted: impl FnOnce(&str) -> bool,
    ) -> Result<Option<Self>, ReadError> {
        let is_markup = match paths::extension(path).as_str() {
            "html" | "htm" | "xhtml" => true,
            "js" | "mjs" => false,
            _ => return Ok(None),
        };
        let mut outline = Self { path: path.to_owned(), ..Self::default() };
        let text = repo.text(path).or_else(|error| {
            // A browser reads it as UTF-8 all the same, and garbles the other bytes.
            outline.fault = Some(Finding::unreadable(path, &error));
            repo.text_lossy(path)
        })?;
        if !wanted(&text) {
            return Ok(None);
        }
        match is_markup {
            true => outline.markup(&text),
            false => outline.script(&text, 0),
        }
        Ok(Some(outline))
    }
}
