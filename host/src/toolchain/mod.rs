//! Turns a guest's source into a component. `check` never comes here.
//!
//! Rust, Go and C are compiled by their toolchains, which is host code. Python and JavaScript are
//! not: a script is data for an interpreter component, so it runs only in the sandbox.

mod c;
pub mod cases;
mod go;
mod interpreter;
mod kit;
mod language;
pub mod own;
mod project;
mod rust;
mod rust_warnings;
pub mod scaffold;
mod script;
pub mod sdk;
pub mod sources;
mod stamp;
mod wit;

pub use language::{Language, Role};
pub use project::Project;
pub use rust::Built;
use script::Script;
