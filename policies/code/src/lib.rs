//! The rules that read a plugin's Python and judge it against the facts of A0.
//!
//! [`plugin`] parses each file once and resolves its imports, [`typed`] infers what its
//! expressions are, and [`rules`] judge the result.

mod plugin;
mod releases;
mod rules;
mod similar_names;
#[cfg(test)]
mod tests;
mod typed;

a0kit_sdk::export_policy!(crate::rules::ALL);
