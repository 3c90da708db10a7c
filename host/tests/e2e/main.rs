//! End-to-end tests: each runs the built binary as a user would.

// Helpers outside `#[test]` functions fail a test by panicking too.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod a0;
mod adopt;
mod audit;
mod baseline;
mod bundles;
mod check;
mod config;
mod container;
mod contract;
mod engines;
mod escaping;
mod fix;
mod formats;
mod full_disk;
mod guest_limits;
mod guests;
mod house;
mod html;
mod merge;
mod podman;
mod registry;
mod releases;
mod repositories;
mod run;
mod scenarios;
mod schemas;
mod standard;
mod stored;
mod support;
mod test_guests;
mod waivers;
