//! Compares a repository's files with the templates that `a0kit sync` writes.
//!
//! `sync` and the conformance rules both use this crate, so a sync fixes what a rule reports. The
//! two are released apart, and either may be the newer. Each template therefore states its
//! [`revision`], and only copies of the same revision are compared.

pub mod block;
pub mod workflow;

/// The `N` of the words `a0kit template N`. A text without them is the author's own.
pub fn revision(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once("a0kit template ")?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
