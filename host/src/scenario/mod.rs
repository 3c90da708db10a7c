//! Runs a plugin's scenarios in the browser, with the plugin and without. Rules judge the results.

mod evidence;
mod execution;
mod features;
mod library;
mod model;
mod options;
mod pattern;
mod playwright;
mod plugin_state;
mod red_proof;
mod results;
mod runner;
mod tour;
mod wit;
mod with_plugin;

pub use evidence::{INSTALLED, SOURCES, sources};
pub use features::{Features, has_extension, split_name};
pub use library::{Library, step_components};
pub use options::{Options, Trace};
pub use results::Results;
pub use runner::{Judges, Runner};
pub use tour::kept_errors;
