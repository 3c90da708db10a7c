//! a0kit tells the author of an Agent Zero plugin whether the plugin is sound.
//!
//! The host offers mechanisms and WebAssembly components judge. `docs/architecture.md` has the map.
//! This is no library for others: a module is public only if `main` or a test needs it.

#![warn(unreachable_pub)]

pub mod a0;
mod artifacts;
mod audit;
mod browser;
mod bundle;
mod check;
pub mod cli;
pub mod container;
pub mod error;
mod facts;
mod finding;
mod init;
mod lsp;
mod machine;
mod media;
mod output;
mod package;
mod place;
mod process;
mod repo;
mod report;
mod rule;
mod run;
mod scenario;
mod stage;
mod toolchain;
mod util;
mod wasm;

pub use util::digest::Digest;

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0xA0);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
