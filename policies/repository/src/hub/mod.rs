//! What a listing in the community index requires.

pub mod index_entry;
pub mod root_manifest;
#[cfg(test)]
mod tests;
