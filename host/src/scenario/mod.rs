//! Runs a plugin's scenarios, with the plugin and without. Rules judge the results.

mod clues;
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
mod step_log;
mod tour;
mod wit;
mod with_plugin;

pub(crate) use clues::{Clues, ServerException, briefly};
pub(crate) use evidence::{INSTALLED, SOURCES, sources};
pub(crate) use features::{Features, has_extension, split_name};
pub(crate) use library::{Library, STEPS, bundled_steps, step_components};
pub(crate) use options::{Options, Trace};
pub(crate) use playwright::{check_node, step_files as playwright_files};
pub(crate) use results::Results;
pub(crate) use runner::{Judges, NO_BROWSER, Runner};
pub(crate) use tour::kept_errors;
