//! Turns a guest's source into a component. `check` never comes here.

mod project;
mod rust;
mod tool;

pub use project::{Built, Project};
