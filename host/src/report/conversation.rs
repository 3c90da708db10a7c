//! What was said in a chat that a rule, a hook or a scenario held with A0's agent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::util::secrets;

/// The most that the report keeps of one chat, and of one text in it.
const ENTRIES: usize = 40;
const ENTRY_BYTES: usize = 2000;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Conversation {
    /// Its end, oldest first.
    pub entries: Vec<Entry>,
    /// Whether earlier entries are left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ConversationEntry")]
pub struct Entry {
    pub speaker: Speaker,
    /// The tool that the model calls, with `text` as its arguments, or whose result this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    User,
    Model,
    Tool,
    /// A warning, an error, or an answer that is not the model's.
    A0,
}

impl Conversation {
    /// The end of a transcript, with each text cut to size.
    pub(crate) fn new(mut entries: Vec<Entry>) -> Self {
        let left_out = entries.len().saturating_sub(ENTRIES);
        let entries = entries.drain(left_out..).map(|Entry { speaker, tool, text }| Entry {
            speaker,
            tool: tool.map(shortened),
            text: shortened(text),
        });
        Self { entries: entries.collect(), truncated: left_out > 0 }
    }
}

/// Masks first, since half of a secret could not be found later.
fn shortened(text: String) -> String {
    let text = secrets::mask(text);
    match text.len() > ENTRY_BYTES {
        true => format!("{}…", &text[..text.floor_char_boundary(ENTRY_BYTES)]),
        false => text,
    }
}
