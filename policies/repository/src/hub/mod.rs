//! What a listing in the community index demands.

pub mod index_entry;
pub mod root_manifest;
#[cfg(test)]
mod tests;
