//! Random text.

use crate::error::{Context, Result};

/// 96 random bits, for names and passwords.
pub(crate) fn token() -> Result<String> {
    let mut bytes = [0; 12];
    getrandom::fill(&mut bytes).or_no_verdict(|| "the system gave no random numbers")?;
    Ok(hex::encode(bytes))
}
