//! Builds a plugin and packs the zip that its users get. None of this needs A0.

pub(crate) mod build;
pub(crate) mod left_out;
mod references;
mod zip;

pub(crate) use self::zip::Package;
