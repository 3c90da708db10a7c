//! What the parser returns.

use std::ops::Range;
use std::rc::Rc;

/// A value and where it is written. An alias has its own span and its anchor's value.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub span: Range<usize>,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    /// As it is spelt.
    Number(Rc<str>),
    /// As it is spelt.
    Date(Rc<str>),
    String(Rc<str>),
    Sequence(Rc<[Node]>),
    /// With `<<` merged in and, of two equal keys, the later one.
    Mapping(Rc<[(Node, Node)]>),
}

/// Why a text is not YAML to A0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub offset: usize,
    pub message: String,
    pub help: &'static str,
}

impl Node {
    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    /// Its text, if A0 sees a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// The text of any scalar but null.
    pub fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) | Value::Number(text) | Value::Date(text) => Some(text),
            Value::Bool(truth) => Some(if *truth { "true" } else { "false" }),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.value {
            Value::Sequence(items) => Some(items),
            _ => None,
        }
    }

    /// The keys and values of a mapping.
    pub fn entries(&self) -> Option<&[(Node, Node)]> {
        match &self.value {
            Value::Mapping(entries) => Some(entries),
            _ => None,
        }
    }

    /// The key and the value under a string key.
    pub fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries()?.iter().find(|(name, _)| name.as_str() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value)
    }

    /// Its type, for messages: "a number".
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::Date(_) => "a date",
            Value::String(_) => "a string",
            Value::Sequence(_) => "a list",
            Value::Mapping(_) => "a mapping",
        }
    }
}
