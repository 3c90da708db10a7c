//! Builds a plugin and packs the zip that its users get. None of this needs A0.

pub mod build;
mod zip;

pub use self::zip::Package;
