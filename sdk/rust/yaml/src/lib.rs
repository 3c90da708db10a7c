//! YAML with byte spans, read as A0 reads it: with PyYAML's `safe_load`, which reads YAML 1.1.

mod build;
mod document;
mod limits;
mod node;
mod scalar;
mod source;
#[cfg(test)]
mod tests;

pub use build::parse;
pub use document::{Document, load};
pub use limits::Limits;
pub use node::{Error, Node, Value};
