//! Which files of a plugin A0 loads, and which files it writes.

pub mod loaded;
pub mod written;
