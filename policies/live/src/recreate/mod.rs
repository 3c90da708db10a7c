//! The plugin in a new container that has only `/a0/usr` of the old one.

pub mod hook;
mod lost;
pub mod use_again;
