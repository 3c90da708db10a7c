//! a0kit tells the author of an Agent Zero plugin whether the plugin is sound.
//!
//! The host offers mechanisms and WebAssembly components judge. `docs/architecture.md` has the map.

pub mod adopt;
pub mod artifacts;
pub mod audit;
pub mod browser;
pub mod bundle;
pub mod cache;
pub mod check;
pub mod cli;
pub mod console;
pub mod digest;
pub mod engine;
pub mod error;
pub mod escape;
pub mod facts;
pub mod files;
pub mod finding;
pub mod guest;
pub mod interrupt;
pub mod json;
pub mod lifecycle;
pub mod logins;
mod mutex;
pub mod output;
pub mod process;
pub mod repo;
pub mod report;
pub mod rule;
pub mod scenario;
pub mod secrets;
pub mod suggest;
pub mod target;
pub mod text;
pub mod tls;
pub mod yaml;

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0xA0);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
