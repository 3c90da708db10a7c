//! Files that should not ship.

pub mod runtime_state;
pub mod secret;
#[cfg(test)]
mod tests;
