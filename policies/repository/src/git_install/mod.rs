//! What is wrong with a clone of the repository, which is what the hub installs.

pub mod missing_file;
pub mod switched_off;
#[cfg(test)]
mod tests;
