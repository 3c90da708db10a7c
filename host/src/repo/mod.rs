//! A plugin's repository: its configuration and a read-only tree of its files.

mod archive;
mod config;
mod entry;
mod git;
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

pub use config::{Config, Keep, RuleSetting, Waiver};
pub use entry::{Entry, Kind, MANIFEST, ReadError};
pub use limits::Limits;
pub use packing::Packing;
pub use settings::Settings;
pub use tree::Repo;
