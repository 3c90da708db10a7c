//! How a call from a guest can fail.

use crate::a0::Answer;
use crate::error::{Error, Result};

/// Why a call has no value.
pub(super) enum CallFailure {
    NotGranted,
    Unavailable(&'static str),
    Refused(String),
    Host(Error),
}

impl CallFailure {
    pub(super) fn no_chat(id: &str) -> Self {
        Self::Refused(format!("`{id}` is no chat of this rule, hook or scenario"))
    }
}

impl From<Error> for CallFailure {
    fn from(error: Error) -> Self {
        Self::Host(error)
    }
}

pub(super) fn accepted<T>(answer: Result<Answer<T>>) -> Result<T, CallFailure> {
    answer?.map_err(|refusal| CallFailure::Refused(refusal.message))
}
