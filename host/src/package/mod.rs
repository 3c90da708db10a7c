//! Builds a plugin and packs the zip that its users get. None of this needs A0.

pub mod build;
pub mod left_out;
mod references;
mod zip;

pub use self::zip::Package;
