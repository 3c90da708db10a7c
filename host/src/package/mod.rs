//! Builds a plugin and packs the zip and the clone that its users get. None of this needs A0.

pub(crate) mod build;
pub(crate) mod left_out;
mod references;
mod releases;
mod zip;

pub(crate) use self::releases::{Earlier, Release, Releases};
pub(crate) use self::zip::Package;
