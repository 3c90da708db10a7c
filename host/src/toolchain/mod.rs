//! Turns a guest's source into a component. `check` never comes here.
//!
//! Rust, Go and C are compiled by their toolchains, which is host code. Python and JavaScript are
//! not: a script is data for an interpreter component, so it runs only in the sandbox.

mod c;
pub(crate) mod cases;
mod go;
mod interpreter;
mod kit;
mod language;
pub(crate) mod own;
mod project;
mod rust;
mod rust_warnings;
pub(crate) mod scaffold;
mod script;
pub(crate) mod sdk;
pub(crate) mod sources;
mod stamp;
mod wit;

pub(crate) use language::{Language, Role};
pub(crate) use project::Project;
pub(crate) use rust::Built;
use script::Script;
