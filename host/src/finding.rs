//! One fault, as every output shows it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::place::Place;
use crate::rule::Level;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Finding {
    pub message: String,
    /// The next step for the author.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    pub level: Level,
    /// Why the rule is unsure of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lowered: Option<String>,
    /// Why it is accepted: the reason of a waiver, or that the baseline holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waived: Option<String>,
    /// What `check --fix` would change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
}

/// A replacement. Offsets count bytes of the text without a byte order mark and with LF line ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Edit {
    pub path: String,
    pub start: u32,
    pub end: u32,
    pub replacement: String,
}

impl Finding {
    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            place: Place::default(),
            level: Level::Warn,
            lowered: None,
            waived: None,
            edits: Vec::new(),
        }
    }

    /// A slip that a0kit can go on with, such as an unknown key.
    pub(crate) fn warning_of(error: Error) -> Self {
        Self { help: error.help.clone(), ..Self::warning(&error.message).at(error.place.clone()) }
    }

    pub(crate) fn help(self, next_step: impl Into<String>) -> Self {
        Self { help: Some(next_step.into()), ..self }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }
}
