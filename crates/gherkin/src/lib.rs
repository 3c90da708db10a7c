//! Gherkin in all of its languages, read as Cucumber reads it.
//!
//! The rules and the host's scenario runner both use this crate, so they cannot disagree about a
//! feature. The `gherkin` crate would not do: it refuses valid files and drops comments.

mod ast;
mod dialect;
mod line;
mod parser;
mod pickle;
#[cfg(test)]
mod tests;

pub use ast::{
    Description, DocString, Document, Error, Examples, Feature, Header, Row, Rule, Scenario, Step,
    StepKind, Text,
};
pub use dialect::Dialect;
pub use parser::{dialect_of, parse};
pub use pickle::{Pickle, PickleStep, SKIP_TAGS};
