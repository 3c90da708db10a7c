//! Questions put to a stored report: would it come out the same, and does it vouch for a zip?

mod package;
mod replay;

pub(crate) use package::{Attestation, attest};
pub(crate) use replay::{Replay, replay};
