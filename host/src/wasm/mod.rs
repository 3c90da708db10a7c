//! Runs components in wasmtime, within their limits and grants.

mod code_cache;
mod guest;
mod ignored_tests;
mod imports;
pub(crate) mod live;
mod outcome;
mod printed;
mod program;
mod queue;
mod runtime;
pub(crate) mod shape;
mod state;
mod tier;
mod unreadable;
mod view;

pub(crate) use guest::Guest;
pub(crate) use outcome::{Needs, Outcome, Reported, Spot, Stop};
pub(crate) use program::{Program, SCRIPT_SETTING};
pub(crate) use runtime::{Compiler, Runtime};
pub(crate) use view::View;
