//! Values that no report, log or excerpt may show.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

/// Masking a shorter value would garble ordinary text, and thereby give the value away.
const SHORTEST: usize = 4;

#[derive(Debug, Default)]
pub struct Secrets {
    /// Longest first, so that a secret which holds another is masked whole.
    known: RwLock<BTreeSet<(Reverse<usize>, String)>>,
    some_unknown: AtomicBool,
}

impl Secrets {
    /// Each line counts by itself, because an excerpt shows one line.
    pub fn add(&self, secret: &str) {
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        let lines = secret.lines().map(str::trim).filter(|line| line.len() >= SHORTEST);
        known.extend(lines.map(|line| (Reverse(line.len()), line.to_owned())));
    }

    /// Records that a rule found more secrets than a report keeps, so no source is safe to quote.
    pub fn admit_unknown(&self) {
        self.some_unknown.store(true, Ordering::Relaxed);
    }

    pub fn are_all_known(&self) -> bool {
        !self.some_unknown.load(Ordering::Relaxed)
    }

    /// One `*` for each byte of a secret, so that offsets into the text stay true.
    pub fn mask(&self, text: impl Into<String>) -> String {
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        known.iter().fold(text.into(), |text, (_, secret)| match text.contains(secret) {
            true => text.replace(secret, &"*".repeat(secret.len())),
            false => text,
        })
    }
}
