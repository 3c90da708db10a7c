//! The permission to start a program on this machine.

use crate::error::{Error, Result};
use crate::place::Place;

/// Whether a repository's own code may run outside the sandbox and the container.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum HostCode {
    Allowed,
    #[default]
    Refused,
}

/// What [`spawn`](super::spawn) demands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Permit(());

impl Permit {
    /// For a program that no repository chose: one of a0kit's own tools, or the compiler of a
    /// project that the user told a0kit to build.
    pub(crate) const TRUSTED: Self = Self(());
}

impl HostCode {
    /// `action` completes "refuses to …", and `place` is where the repository asks for it.
    pub(crate) fn permit(self, action: &str, place: Place, next_step: &str) -> Result<Permit> {
        match self {
            Self::Allowed => Ok(Permit(())),
            Self::Refused => {
                let message = format!("`--no-host-code` refuses to {action}");
                Err(Error::usage(message).at(place).help(next_step))
            }
        }
    }
}
