//! Other programs, and temporary folders. Neither outlives a0kit, even when it is killed.

pub(crate) mod captured;
mod cleanup;
mod permit;
mod spawn;
mod temp_folder;
mod tool;

pub(crate) use cleanup::{Cleanup, CleanupGuard, Marker};
pub(crate) use permit::{HostCode, Permit};
pub(crate) use spawn::{find_program, spawn};
pub(crate) use temp_folder::TempFolder;
pub(crate) use tool::Tool;
