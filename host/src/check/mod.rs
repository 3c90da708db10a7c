//! Runs the static rules, and prepares a repository for the live ones.

mod checker;
mod compare;
mod extraction;
pub mod fix;
mod options;
mod releases;
mod selection;
mod subject;

pub use checker::Checker;
pub use compare::VerdictChange;
pub use options::Options;
pub use selection::{SELECT_OTHERS, Selected};
pub use subject::{Sources, Subject};
