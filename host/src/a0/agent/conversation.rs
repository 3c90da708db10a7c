//! What goes to the scripted model, and what it tells of a chat.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What the model says next.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Call {
        name: String,
        arguments: Map<String, Value>,
    },
    /// The final answer to the user.
    Answer(String),
    /// Exactly this text.
    Raw(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", tag = "kind", content = "text")]
pub enum TurnState {
    /// A0 waits for the model's next reply.
    Asking,
    Answered(String),
    /// With the exception.
    Failed(String),
    /// It went on after many final answers, and has been stopped.
    Endless,
    /// The time is up, and A0 is still doing this.
    Busy(String),
}

impl fmt::Display for TurnState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Asking => write!(f, "A0 asks the model"),
            Self::Answered(_) => write!(f, "the turn has ended"),
            Self::Failed(error) => write!(f, "the turn failed: {error}"),
            Self::Endless => write!(f, "the turn does not end"),
            Self::Busy(with) => write!(f, "A0 is still busy with: {with}"),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Conversation {
    pub requests: Vec<ModelRequest>,
    pub tool_results: Vec<ToolResult>,
    pub log: Vec<LogItem>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ModelRequest {
    pub model: Model,
    /// Whether the chat's main loop made it.
    pub scripted: bool,
    pub messages: Vec<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Chat,
    Utility,
    Embedding,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Message {
    pub role: String,
    pub content: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct ToolResult {
    pub name: String,
    pub text: String,
    /// False if A0 has no such tool, or cannot import it.
    pub found: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LogItem {
    pub kind: String,
    pub heading: String,
    pub content: String,
}
