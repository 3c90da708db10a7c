//! End-to-end tests: each runs the built binary as a user would.

// Helpers outside `#[test]` functions fail a test by panicking too.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod a0;
mod adopt;
mod bundles;
mod check;
mod config;
mod container;
mod contract;
mod engines;
mod fix;
mod guest_limits;
mod registry;
mod releases;
mod repositories;
mod standard;
mod support;
mod test_guests;
