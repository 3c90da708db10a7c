//! The rules on what a plugin does to A0's web UI, and on its own pages.

mod errors;
mod fault;
mod modals;
mod page_errors;
mod page_freezes;
mod pages;
mod probe;
mod requests;
mod rollback;
mod settings;
mod sources;
mod stack;
#[cfg(test)]
mod tests;
mod visit;

use a0kit_sdk::Rule;

const RULES: &[Rule] = &[page_errors::RULE, page_freezes::RULE, pages::RULE];

a0kit_sdk::export_policy!(RULES);
