//! Can the plugin be removed?

pub mod refused;
