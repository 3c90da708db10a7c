//! Comparing a repository's copy of a template with the one that these rules were built with.
//!
//! The rules and `a0kit sync` are released apart, so either may be the newer. Each template
//! therefore states its revision, and only copies of the same revision are compared.

use std::cmp::Ordering;

use a0kit_sdk::{Finding, Repo};

use super::SYNC;
use crate::markdown::{Markdown, through_link};

/// The revision that `text` states.
pub fn revision(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once("a0kit template ")?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// A block of Markdown that `a0kit sync` keeps up to date in a file of the author's.
pub struct SharedBlock {
    pub path: &'static str,
    /// The markers are this with `:start` and `:end`.
    pub marker: &'static str,
    /// With its markers.
    pub template: &'static str,
    /// Completes "so …".
    pub harm: &'static str,
}

impl SharedBlock {
    /// `is_foreign` says whether another tool keeps the block's text up to date.
    pub fn fault(&self, repo: &Repo, is_foreign: impl Fn(&str) -> bool) -> Option<Finding> {
        let Self { path, marker, template, harm } = *self;
        let path = &through_link(repo, path);
        let file = match repo.text(path) {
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
        let block = match file.block(&format!("{marker}:start"), &format!("{marker}:end")) {
            Ok(Some(block)) => block,
            Ok(None) => {
                return Some(
                    file.finding(&(0..0), format!("the common block is missing, so {harm}"))
                        .help(SYNC),
                );
            }
            Err(finding) => return Some(*finding),
        };
        let text = &file.text[block.inside];
        let stale =
            |what| file.finding(&block.start_marker, format!("the common block {what}")).help(SYNC);
        match revision(text).map(|own| Some(own).cmp(&revision(template))) {
            Some(Ordering::Greater) => None,
            Some(Ordering::Less) => {
                Some(stale("is out of date").lower("an earlier a0kit wrote it"))
            }
            None if is_foreign(text) => None,
            _ if text.split_whitespace().eq(inside(template).split_whitespace()) => None,
            _ => Some(stale("differs from its template, and the next sync will overwrite it")),
        }
    }
}

/// A template without its first and last line, which are the markers.
fn inside(template: &str) -> &str {
    let text = template.trim();
    text.find('\n').zip(text.rfind('\n')).map_or("", |(start, end)| &text[start..end])
}
