//! The file formats that several rule crates read.

mod manifest;
pub mod nesting;
pub mod paths;
pub mod requirements;
pub mod settings;
mod suggest;
pub mod yaml;

pub use manifest::Manifest;
pub use suggest::nearest;
