//! Small helpers that know nothing of plugins or of A0.

pub(crate) mod cache;
pub(crate) mod choice;
pub(crate) mod console;
pub(crate) mod destination;
pub(crate) mod digest;
pub(crate) mod escape;
pub(crate) mod files;
pub(crate) mod generated;
pub(crate) mod glob;
pub(crate) mod interrupt;
pub(crate) mod json;
pub(crate) mod logins;
pub(crate) mod mutex;
pub(crate) mod platform;
pub(crate) mod random;
pub(crate) mod secrets;
pub(crate) mod suggest;
pub(crate) mod text;
pub(crate) mod tls;
pub(crate) mod yaml;
