//! Runs the static rules, and prepares a repository for the live ones.

mod checker;
mod compare;
mod components;
mod extraction;
pub(crate) mod fix;
mod options;
mod releases;
mod selection;
mod subject;

pub(crate) use checker::Checker;
pub(crate) use compare::VerdictChange;
pub(crate) use options::Options;
pub(crate) use selection::{SELECT_OTHERS, Selected};
pub(crate) use subject::{Sources, Subject};
