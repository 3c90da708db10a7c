//! What a0kit has made up for a call, and so what a failure of that call may follow from.

use std::fmt::{self, Display};

use serde_json::{Map, Value};

/// Stands in an example for what its author left out.
pub const GAP: &str = "...";

/// The last words of arguments that name something, which will not exist in a fresh A0.
const REFERENCES: &[&str] = &[
    "channel",
    "dir",
    "directory",
    "file",
    "filename",
    "folder",
    "id",
    "ids",
    "index",
    "key",
    "name",
    "path",
    "project",
    "repo",
    "session",
    "url",
    "user",
];

const TYPES: &[&str] =
    &["array", "bool", "boolean", "dict", "int", "integer", "list", "number", "object", "string"];

/// A call of a tool, as a prompt shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// Such as `pin_note` or `notes:pin`.
    pub name: String,
    pub arguments: Map<String, Value>,
    /// Whether the prompt shows all of the call, so that a model would copy it as it is.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// An ordinary message of the user.
    Message,
    EmptyRequest,
    Call(&'a Example),
}

impl Example {
    pub fn new(name: &str, mut arguments: Map<String, Value>, is_whole: bool) -> Self {
        let has_gap = arguments.remove(GAP).is_some();
        Self { name: name.into(), arguments, is_whole: is_whole && !has_gap }
    }

    pub fn without_arguments(name: &str) -> Self {
        Self::new(name, Map::new(), false)
    }

    pub fn tool(&self) -> &str {
        self.name.split(':').next().unwrap_or_default()
    }

    /// Each text among the arguments, at any depth, with the key that it stands under.
    pub fn texts(&self) -> Vec<(&str, &str)> {
        fn below<'a>(key: &'a str, value: &'a Value) -> Vec<(&'a str, &'a str)> {
            match value {
                Value::String(text) => vec![(key, text)],
                Value::Array(items) => items.iter().flat_map(|item| below(key, item)).collect(),
                Value::Object(members) => members.iter().flat_map(|(k, v)| below(k, v)).collect(),
                _ => Vec::new(),
            }
        }
        self.arguments.iter().flat_map(|(key, value)| below(key, value)).collect()
    }

    fn has_placeholder(&self) -> bool {
        self.texts().iter().any(|(_, text)| is_placeholder(text))
    }

    fn has_reference(&self) -> bool {
        let is_reference = |key: &str| {
            key.ends_with("Id") || key.rsplit('_').next().is_some_and(|it| REFERENCES.contains(&it))
        };
        let is_address = |text: &str| text.starts_with(['/', '~']) || text.contains("://");
        self.arguments.keys().any(|key| is_reference(key))
            || self.texts().iter().any(|(key, text)| is_reference(key) || is_address(text))
    }
}

impl Display for Example {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.name, Value::Object(self.arguments.clone()))
    }
}

impl Input<'_> {
    /// Whether an argument that the plugin needs may be missing.
    pub fn is_partial(self) -> bool {
        match self {
            Self::Message => false,
            Self::EmptyRequest => true,
            Self::Call(example) => !example.is_whole,
        }
    }

    /// Whether a value only describes what belongs there, such as `<number of days>`.
    pub fn has_placeholder(self) -> bool {
        matches!(self, Self::Call(example) if example.has_placeholder())
    }

    /// Whether a value may name something that does not exist, such as a file or an id.
    pub fn has_made_up_name(self) -> bool {
        matches!(self, Self::Call(example) if example.has_reference() || example.has_placeholder())
    }
}

fn is_placeholder(text: &str) -> bool {
    let lower = text.to_lowercase();
    let first_word = lower.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
    text.starts_with(['<', '[', '{', '(', '$', '§'])
        || [GAP, "…", "|"].iter().any(|mark| text.contains(mark))
        || (text.len() > 2 && text.chars().all(|it| it.is_ascii_uppercase() || it == '_'))
        || TYPES.contains(&first_word)
        || ["optional", "required", "your"].contains(&first_word)
}
