//! The plugin with a saved config that lacks keys of its defaults.

pub mod hook;
pub mod use_again;
