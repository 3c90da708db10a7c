//! End-to-end tests: each runs the built binary as a user would.
//!
//! A test that starts a container or a browser, or builds a guest of its own, belongs in one of the
//! modules that the Makefile names in `SLOW`. `make quick` runs all others, without an engine.

// Helpers outside `#[test]` functions fail a test by panicking too.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![allow(clippy::disallowed_methods, reason = "they guard a0kit, not the tests that start it")]

mod adopt;
mod architecture;
mod audit;
mod baseline;
mod bundles;
mod check;
mod checkouts;
mod clones;
mod config;
mod container;
mod contract;
mod embedded;
mod engines;
mod escaping;
mod faults;
mod fix;
mod formats;
mod guest_limits;
mod guests;
mod help;
mod html;
mod lsp;
mod machine;
mod manual;
mod many_releases;
mod merge;
mod registry;
mod releases;
mod repositories;
mod run;
mod saved_forms;
mod scenarios;
mod schemas;
mod secrets;
mod shipping;
mod standard;
mod stored;
mod support;
mod types;
mod unchecked;
mod user_files;
mod waivers;
mod web_ui;
