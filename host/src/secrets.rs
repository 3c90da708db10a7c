//! Values that no report, log or excerpt may show.

use std::sync::{PoisonError, RwLock};

/// Masking a shorter value would garble ordinary text, and thereby give the value away.
const SHORTEST: usize = 4;

#[derive(Debug, Default)]
pub struct Secrets(RwLock<Vec<String>>);

impl Secrets {
    /// Each line counts by itself, because an excerpt shows one line.
    pub fn add(&self, secret: &str) {
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let lines = secret.lines().map(str::trim).filter(|line| line.len() >= SHORTEST);
        known.extend(lines.map(str::to_owned));
        // Longest first, so that a secret which holds another is masked whole.
        known.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        known.dedup();
    }

    /// One `*` for each byte of a secret, so that offsets into the text stay true.
    pub fn mask(&self, text: impl Into<String>) -> String {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        known.iter().fold(text.into(), |text, secret| match text.contains(secret) {
            true => text.replace(secret, &"*".repeat(secret.len())),
            false => text,
        })
    }
}
