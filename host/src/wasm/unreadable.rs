//! What becomes of a rule that stops at a file which it cannot read.

use std::collections::BTreeMap;

use super::{Outcome, Stop};
use crate::repo::{ReadError, Repo};

/// How many files a reason names.
const NAMED_FILES: usize = 10;

/// A listed file that a guest asked for and did not get.
#[derive(Clone, Debug)]
pub(super) struct Unreadable {
    pub path: String,
    /// The cause, with the next step.
    pub why: String,
}

/// The reads of one instance that failed.
#[derive(Clone, Debug, Default)]
pub(super) struct FailedReads {
    /// The last read of the current call, if it failed. A guest that read on has dealt with it.
    pub last: Option<Unreadable>,
    /// Whether one before it did.
    earlier: bool,
}

impl FailedReads {
    pub(super) fn record<T>(&mut self, path: &str, read: &Result<T, ReadError>) {
        // A guest that next gets the bytes of what is no text has no failure to keep.
        if read.is_err() || self.last.as_ref().is_some_and(|last| last.path != path) {
            self.move_on();
        }
        self.last = read.as_ref().err().and_then(|error| {
            let next_step = match error {
                ReadError::NotFound => return None,
                ReadError::NotUtf8(_) => "save it as UTF-8, or have the rule read bytes",
                ReadError::TooLarge(_) => "raise `limits.file_bytes`",
                _ => "put a readable, regular file there",
            };
            Some(Unreadable { path: path.into(), why: format!("{error}; {next_step}") })
        });
    }

    /// Counts the last read among the earlier ones.
    pub(super) fn move_on(&mut self) {
        self.earlier |= self.last.take().is_some();
    }

    /// Whether the instance may have kept a failure for a later rule.
    pub(super) fn any(&self) -> bool {
        self.earlier || self.last.is_some()
    }
}

impl Outcome {
    /// Adds what the rule found when the `hidden` files were not listed. Only findings in other
    /// files count, because the rest may merely say that a hidden file is missing.
    pub(super) fn extend(&mut self, rerun: Self, repo: &Repo, hidden: &BTreeMap<String, String>) {
        let is_visible = |path: &String| repo.entry(path).is_some() && !hidden.contains_key(path);
        for mut finding in rerun.findings {
            if finding.path.as_ref().is_some_and(is_visible)
                && !self.findings.iter().any(|known| known.is_same_as(&finding))
                && self.findings.len() < repo.limits().findings
            {
                finding.edits.clear();
                self.findings.push(finding);
            }
        }
    }

    /// Withholds the verdict for the files in `unread`, each with its cause.
    pub(super) fn without_verdict_on(self, unread: BTreeMap<String, String>) -> Self {
        let named = unread.iter().take(NAMED_FILES);
        let mut lines: Vec<_> =
            named.map(|(path, why)| format!("it could not judge `{path}`: {why}")).collect();
        if unread.len() > NAMED_FILES {
            lines.push(format!("it could not judge {} more", unread.len() - NAMED_FILES));
        }
        let stop = Some(Stop::Broke(lines.join("\n")));
        Self { stop, unread: unread.into_keys().collect(), ..self }
    }
}
