//! Assertions, and the ways in which a hook ends early.

use std::fmt::Display;

use serde::Serialize;

use super::CallError;
use crate::Stop;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The plugin did not behave.
    Failed(String),
    /// The hook cannot run here, for this reason.
    Skipped(String),
    /// The hook could not do its work. That is never held against the plugin.
    Other(String),
}

impl Failure {
    pub fn mismatch(what: impl Display, expected: impl Display, found: impl Display) -> Self {
        Self::Failed(format!("{what}: expected {expected}, found {found}"))
    }
}

/// Fails unless `holds`. `expected` completes "expected …".
pub fn expect(holds: bool, expected: impl Display) -> Result {
    if holds { Ok(()) } else { Err(Failure::Failed(format!("expected {expected}"))) }
}

/// Fails unless the two are equal as JSON, so that a field of a reply compares with a literal.
pub fn expect_eq(what: &str, found: impl Serialize, expected: impl Serialize) -> Result {
    let (found, expected) = (serde_json::to_value(found)?, serde_json::to_value(expected)?);
    if found == expected { Ok(()) } else { Err(Failure::mismatch(what, expected, found)) }
}

pub fn expect_contains(what: &str, found: &str, part: &str) -> Result {
    match found.contains(part) {
        true => Ok(()),
        false => Err(Failure::mismatch(what, format!("text with {part:?}"), format!("{found:?}"))),
    }
}

/// What A0 refuses is the plugin's fault; what the run cannot offer is a reason to skip.
impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Refused(why) => Self::Failed(why),
            CallError::Unavailable(why) => Self::Skipped(why),
            CallError::NotGranted(name) => Self::Other(format!("`{name}` is not granted to it")),
            CallError::Other(why) => Self::Other(why),
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::Failed(format!("unexpected JSON: {error}"))
    }
}

/// A rule decides for itself which refusals are findings, so `?` holds none against the plugin.
impl From<CallError> for Stop {
    fn from(error: CallError) -> Self {
        match error.into() {
            Failure::Skipped(why) => Self::Skipped(why),
            Failure::Failed(why) | Failure::Other(why) => Self::Other(why),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_assertion_says_what_was_expected_and_found() {
        let reply = json!({ "text": "Hi" });
        assert_eq!(expect_eq("the greeting", &reply["text"], "Hi"), Ok(()));
        assert_eq!(
            expect_eq("the greeting", &reply["text"], "Hello"),
            Err(Failure::Failed(r#"the greeting: expected "Hello", found "Hi""#.into()))
        );
        assert_eq!(
            expect_contains("the page", "abc", "x"),
            Err(Failure::Failed(r#"the page: expected text with "x", found "abc""#.into()))
        );
    }
}
