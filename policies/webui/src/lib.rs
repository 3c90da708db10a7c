//! The HTML and JavaScript of A0's web UI, and the rules that judge a plugin's.
//!
//! `document` finds the pieces of code in a file, and `outline` notes what they define and use.
//! `site` holds the outlines of all of a plugin's files, which `rules` judge.

mod alpine;
mod code;
mod document;
mod facts;
mod markup;
mod outline;
pub mod rules;
mod site;
#[cfg(test)]
mod tests;

pub use document::Document;
pub use outline::{ANY, Definitions, Export, Outline};
