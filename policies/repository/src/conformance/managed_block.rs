//! Compares a managed block with the template that these rules were built with.

use std::cmp::Ordering;

use a0kit_sdk::{Finding, Repo};
use a0kit_templates::block::{self, Markers};
use a0kit_templates::revision;
use syntax::through_link;

use super::SYNC;
use crate::markdown::Markdown;

/// A block of Markdown that `a0kit sync` keeps up to date in a file of the author's.
pub struct ManagedBlock {
    pub path: &'static str,
    pub markers: Markers,
    /// With its markers.
    pub template: &'static str,
    /// Completes "so …".
    pub harm: &'static str,
}

impl ManagedBlock {
    /// `is_foreign` says whether another tool keeps the block's text up to date.
    pub fn fault(&self, repo: &Repo, is_foreign: impl Fn(&str) -> bool) -> Option<Finding> {
        let Self { path, markers, template, harm } = *self;
        let path = &through_link(repo, path);
        let file = match repo.text_lossy(path) {
            Ok(text) => Markdown::parse(path, text),
            Err(_) if !repo.exists(path) => {
                return Some(
                    Finding::new(format!("there is no `{path}`, so {harm}"))
                        .in_file(path)
                        .help(SYNC),
                );
            }
            Err(error) => return Some(Finding::unreadable(path, &error)),
        };
        let found = match file.block(markers) {
            Ok(Some(found)) => found,
            Ok(None) => {
                return Some(
                    file.finding(&(0..0), format!("the common block is missing, so {harm}"))
                        .help(SYNC),
                );
            }
            Err(finding) => return Some(*finding),
        };
        let text = &file.text[found.inside];
        let stale =
            |what| file.finding(&found.start_marker, format!("the common block {what}")).help(SYNC);
        match revision(text).map(|own| Some(own).cmp(&revision(template))) {
            Some(Ordering::Greater) => None,
            Some(Ordering::Less) => {
                Some(stale("is out of date").lower("an earlier a0kit wrote it"))
            }
            None if is_foreign(text) => None,
            _ if block::matches(text, template) => None,
            _ => Some(stale("differs from its template")),
        }
    }
}
