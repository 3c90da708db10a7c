//! Small helpers that know nothing of plugins or of A0.

pub mod cache;
pub mod choice;
pub mod console;
pub mod destination;
pub mod digest;
pub mod escape;
pub mod files;
pub mod generated;
pub mod glob;
pub mod interrupt;
pub mod json;
pub mod logins;
pub mod mutex;
pub mod random;
pub mod secrets;
pub mod suggest;
pub mod text;
pub mod tls;
pub mod yaml;
