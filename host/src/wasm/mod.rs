//! Runs components in wasmtime, within their limits and grants.

mod code_cache;
mod guest;
mod ignored_tests;
mod imports;
pub mod live;
mod outcome;
mod printed;
mod program;
mod queue;
mod runtime;
pub mod shape;
mod state;
mod tier;
mod unreadable;
mod view;

pub use guest::Guest;
pub use outcome::{Needs, Outcome, Reported, Spot, Stop};
pub use program::{Program, SCRIPT_SETTING};
pub use runtime::{Compiler, Runtime};
pub use view::View;
