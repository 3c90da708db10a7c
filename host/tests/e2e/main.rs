//! End-to-end tests: each runs the built binary as a user would.

// Helpers outside `#[test]` functions fail a test by panicking too.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod adopt;
mod architecture;
mod audit;
mod baseline;
mod bundles;
mod check;
mod config;
mod container;
mod contract;
mod engines;
mod escaping;
mod faults;
mod fix;
mod formats;
mod guest_limits;
mod guests;
mod html;
mod merge;
mod registry;
mod releases;
mod repositories;
mod run;
mod scenarios;
mod schemas;
mod standard;
mod stored;
mod support;
mod waivers;
