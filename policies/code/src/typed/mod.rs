//! The plugin's Python with its types, and what the rules on types share.

mod certainty;
mod code;
mod probes;
mod signatures;
mod unused;
mod usage;

pub use certainty::{Failure, Findings, Subject};
pub use code::{Code, Spot};
pub use signatures::{called_name, last_parts};
pub use usage::{Readers, iterates};
