//! a0kit tells the author of an Agent Zero plugin whether the plugin is sound.
//!
//! The host offers mechanisms and WebAssembly components judge. `docs/architecture.md` has the map.

pub mod artifacts;
pub mod audit;
pub mod browser;
pub mod bundle;
pub mod check;
pub mod cli;
pub mod container;
pub mod error;
pub mod facts;
pub mod finding;
pub mod init;
pub mod output;
pub mod process;
pub mod repo;
pub mod report;
pub mod rule;
pub mod run;
pub mod scenario;
pub mod toolchain;
pub mod util;
pub mod wasm;

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0xA0);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
