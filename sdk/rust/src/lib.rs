//! Write a0kit rules, hooks and steps in Rust.
//!
//! A [`Rule`] is a constant: its manual and a function that reads a [`Repo`] and reports
//! [`Finding`]s. [`export_policy!`] turns a list of them into a component, and [`testing`] runs
//! them natively against files in memory.
//!
//! ```
//! use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
//!
//! const NO_TODO: Rule = Rule {
//!     id: "house/todo",
//!     summary: "The README holds a TODO",
//!     explanation: "Users read the README. Finish the sentence or drop it.",
//!     levels: Levels::all(Level::Warn),
//!     bad: &[("README.md", "TODO: say what this does\n")],
//!     good: &[("README.md", "Shares a chat.\n")],
//!     check: no_todo,
//!     ..Rule::STATIC
//! };
//!
//! fn no_todo(repo: &Repo) -> Outcome {
//!     let readme = repo.text("README.md")?;
//!     for (start, word) in readme.match_indices("TODO") {
//!         let finding = Finding::new("unfinished text").help("finish it, or delete it");
//!         repo.report(finding.span("README.md", start..start + word.len()));
//!     }
//!     Ok(())
//! }
//!
//! a0kit_sdk::export_policy!(&[NO_TODO]);
//! # fn main() { a0kit_sdk::testing::assert_catalogue(&[NO_TODO]) }
//! ```

#[doc(hidden)]
pub mod component;
mod encoding;
pub mod extractor;
mod facts;
mod finding;
mod host;
pub mod live;
pub mod nesting;
mod releases;
mod repo;
mod rule;
pub mod testing;

pub use component::bindings::a0kit::policy::a0::TargetInfo;
pub use component::bindings::a0kit::policy::repo::{Entry, Kind, ReadError};
pub use component::bindings::exports::a0kit::policy::rules::{Level, Stop};
pub use encoding::is_utf16;
pub use facts::{A0, Fact};
pub use finding::{Edit, Finding, Place};
pub use releases::Releases;
pub use repo::Repo;
pub use rule::{Example, Levels, Outcome, Rule, Stage, skip};
