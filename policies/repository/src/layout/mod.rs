//! Files that should not reach the plugin's users.

pub mod runtime_state;
pub mod secret;
#[cfg(test)]
mod tests;
