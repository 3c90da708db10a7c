//! The questions that a [`crate::Program`] answers, each worked out on demand and only once.

mod annotations;
mod attributes;
mod calls;
mod classes;
mod decorators;
mod expressions;
mod functions;
mod learn;
mod variables;

pub use calls::Callee;
