//! The tooling that every repository of the standard carries, which `a0kit init` writes.

mod caller;
pub mod caller_drift;
pub mod claude_block;
pub mod developing;
pub mod doctor;
pub mod make_targets;
mod makefile;
mod managed_block;
pub mod stray_file;
#[cfg(test)]
mod tests;
pub mod unpinned_caller;

const SYNC: &str = "run `a0kit sync`, or `a0kit init` the first time";
