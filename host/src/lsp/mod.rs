//! The language server: `check` on an editor's unsaved text. It proposes edits, and makes none.

mod actions;
mod client;
mod completion;
mod documents;
mod hover;
mod plugin;
mod problem;
mod root;
mod server;
mod steps;
mod text;
mod waiver;
mod workspace;

pub(crate) use server::serve;
