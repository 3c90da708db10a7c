//! The HTML and JavaScript of A0's web UI: what a file refers to, and the rule that checks it.

mod markup;
mod outline;
mod script;
#[cfg(test)]
mod tests;
mod unresolved_import;

pub use outline::Outline;
pub use unresolved_import::RULE as UNRESOLVED_IMPORT;
