//! Other programs, and temporary folders. Neither outlives a0kit, even when it is killed.

pub mod captured;
mod cleanup;
mod permit;
mod spawn;
mod temp_folder;
mod tool;

pub use cleanup::{Cleanup, CleanupGuard, Marker};
pub use permit::{HostCode, Permit};
pub use spawn::{find_program, spawn};
pub use temp_folder::TempFolder;
pub use tool::Tool;
