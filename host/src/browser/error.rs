//! How an action on a page can fail.

use crate::error::Error;

/// Why a call on a page did not succeed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ActionError {
    #[error("expected {expected}, found {found}")]
    Unmet { expected: String, found: String },
    #[error("the script threw {0}")]
    Threw(String),
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Host(#[from] Error),
}

const AN_ANSWER: &str = "the page to answer";

impl ActionError {
    /// The page could not be asked, as when a navigation cut the script off.
    pub(super) fn unanswered(found: String) -> Self {
        Self::Unmet { expected: AN_ANSWER.into(), found }
    }

    pub(super) fn is_unanswered(&self) -> bool {
        matches!(self, Self::Unmet { expected, .. } if expected == AN_ANSWER)
    }
}
