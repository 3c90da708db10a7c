//! All that A0 serves of a plugin, parsed once for all rules.

mod file;
mod load;
mod model;
mod reach;
mod urls;

pub(crate) use file::File;
pub(crate) use model::Site;
pub(crate) use urls::Destination;
