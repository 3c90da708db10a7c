//! The plugin's Python, parsed and resolved once for all rules.

mod classes;
pub mod commands;
mod dependencies;
mod execution;
pub mod extensions;
mod file;
mod imports;
mod load;
mod model;
mod names;
mod prompts;
mod resolved;
mod web;

pub use classes::Definition;
pub use dependencies::Dependencies;
pub use execution::Importable;
pub use file::{Execution, File};
pub use model::Plugin;
pub use names::Names;
pub use prompts::Prompts;
pub use resolved::{Resolved, Spelling, Target};
pub use web::web_files;
