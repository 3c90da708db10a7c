//! JavaScript as rules see it.
//!
//! [`Script::parse`] parses a text with oxc and walks it once. The result lists every node, and
//! knows each node's parent and what each name stands for.
//!
//! ```ignore
//! let allocator = Allocator::default();
//! let script = Script::parse(&allocator, &text, SourceType::mjs())?;
//! let calls_eval = script.calls().any(|call| call.callee.is_specific_id("eval"));
//! ```

mod bindings;
mod script;
#[cfg(test)]
mod tests;
mod tree;
mod values;

pub use bindings::Binding;
pub use oxc_allocator::Allocator;
pub use oxc_ast::{AstKind, ast};
pub use oxc_span::{GetSpan, SourceType, Span};
pub use script::{Fault, Script};
pub use tree::Tree;
pub use values::{Imported, Part, UNKNOWN_PART};
