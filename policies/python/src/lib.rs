//! Python as the rules and the extractor of A0's facts see it.
//!
//! [`Source::read`] parses a file and walks it once. The result is a [`Module`]: its scopes,
//! imports, calls and strings, each with the site where it stands.

mod checks;
pub mod distributions;
mod index;
mod module;
pub mod offers;
mod source;
mod symbols;
mod values;

pub use module::{
    Binding, Call, Guard, Handler, Import, Module, Scope, ScopeId, ScopeKind, Site, Store,
};
pub use ruff_python_ast as ast;
pub use rustc_hash::{FxHashMap, FxHashSet};
pub use source::{Fault, Source, Version};
pub use symbols::{ModuleName, Symbol};
pub use values::HOLE;

/// The bytes of the file that a node covers.
pub fn span(node: impl ruff_text_size::Ranged) -> std::ops::Range<usize> {
    node.range().into()
}

/// Whether `word` is an ASCII identifier.
pub fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The first part of a dotted name, and the rest.
pub fn split_root(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or((path, ""))
}

/// Joins two dotted names, either of which may be empty.
pub fn join(left: &str, right: &str) -> String {
    let dot = if left.is_empty() || right.is_empty() { "" } else { "." };
    [left, dot, right].concat()
}
