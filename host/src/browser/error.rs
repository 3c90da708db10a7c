//! How an action on a page can fail.

use crate::error::Error;

/// Why a call on a page did not succeed.
#[derive(Debug, thiserror::Error)]
pub enum ActionError {
    #[error("expected {expected}, found {found}")]
    Unmet { expected: String, found: String },
    #[error("the script threw {0}")]
    Threw(String),
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Host(#[from] Error),
}
