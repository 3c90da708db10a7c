//! The types of Python code, as far as they are plain to see.
//!
//! A [`Program`] is a set of indexed files: A0's for the extractor, a plugin's for the rules. What
//! lies outside it comes from A0's facts and from a table of the standard library. Whatever is in
//! doubt is [`Type::Unknown`], and nothing is ever concluded from that.

mod arguments;
mod export;
mod infer;
mod library;
mod member;
mod model;
mod outline;
mod program;
#[cfg(test)]
mod tests;
mod text;

pub use arguments::{Arguments, Mismatch};
pub use infer::Callee;
pub use model::{
    ANY_CLASS, Declaration, Function, Kind, Name, Parameter, Receiver, Signature, Type, is_builtin,
};
pub use program::{File, Knowledge, Origin, Place, Program};
