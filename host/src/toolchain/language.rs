//! What a guest is written in, and what it is for.

use std::fmt;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Language {
    Rust,
    #[value(alias = "py")]
    Python,
    #[value(alias = "javascript")]
    Js,
    Go,
    C,
}

impl Language {
    /// The language of a source file.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "rs" => Some(Self::Rust),
            "py" => Some(Self::Python),
            "js" | "ts" if !path.ends_with(".d.ts") => Some(Self::Js),
            "go" => Some(Self::Go),
            "c" => Some(Self::C),
            _ => None,
        }
    }
}

/// The name of its folders.
impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |word| f.pad(word.get_name()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Role {
    Policy,
    Hook,
    Steps,
}

impl Role {
    /// The stem of a project's main file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Policy => "policy",
            Self::Hook => "hook",
            Self::Steps => "steps",
        }
    }
}
