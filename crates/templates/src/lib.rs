//! Compares a repository's files with the templates that `a0kit sync` writes.
//!
//! `sync` and the conformance rules both use this crate, so a sync fixes what a rule reports. The
//! two are released apart, and either may be the newer. Each template therefore states its
//! [`revision`], and only copies of the same revision are compared.

pub mod block;
pub mod devkit;
pub mod workflow;

use std::ops::Range;

/// What stands for a0kit's own repository in the templates, since it may be any fork.
pub const ANY_HOME: &str = "OWNER/REPO";

/// The repository that a0kit 0.1.0 wrote into callers. It does not exist, so they cannot start.
pub const OLD_HOME: &str = "agent-zero-plugins/a0kit";

/// The `N` of the words `a0kit template N`. A text without them is the author's own.
pub fn revision(text: &str) -> Option<u32> {
    text[revision_at(text)?].parse().ok()
}

/// Where that `N` stands.
pub fn revision_at(text: &str) -> Option<Range<usize>> {
    let (_, rest) = text.split_once("a0kit template ")?;
    let start = text.len() - rest.len();
    Some(start..start + rest.bytes().take_while(u8::is_ascii_digit).count())
}
