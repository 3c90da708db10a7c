//! Python as the rules and the extractor of A0's facts see it.
//!
//! [`Source::read`] parses a file and walks it once. The result is a [`Module`]: its scopes,
//! imports, calls and strings, each with the site where it stands.

mod checks;
mod coding;
pub mod distributions;
pub mod extension_points;
mod index;
mod module;
mod names;
mod source;
mod symbols;
mod tables;
mod values;

pub use module::{
    Binding, Call, Guard, Handler, Import, Module, Node, Recovery, Scope, ScopeId, ScopeKind, Site,
    Store, span,
};
pub use names::{is_identifier, join, split_root};
pub use ruff_python_ast as ast;
pub use rustc_hash::{FxHashMap, FxHashSet};
pub use source::{Fault, Source, Version};
pub use symbols::{ModuleName, Symbol};
pub use values::UNKNOWN_PART;
