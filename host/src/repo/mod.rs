//! A plugin's repository: its configuration and a read-only tree of its files.

mod archive;
mod config;
mod edit;
mod entry;
mod git;
mod history;
mod ignores;
mod layout;
mod limits;
mod links;
mod outputs;
mod packing;
mod record;
mod secrets;
mod settings;
mod shipping;
mod store;
mod tree;
mod walk;

pub(crate) use config::{Config, Keep, PodEnv, RuleSetting, Waiver};
pub(crate) use entry::{Entry, Kind, MANIFEST, ReadError};
pub(crate) use history::{Blob, Commit, History};
pub(crate) use limits::Limits;
pub(crate) use packing::Packing;
pub(crate) use settings::Settings;
pub(crate) use store::Unsaved;
pub(crate) use tree::Repo;
