//! Chats with A0's agent, in which you play the model.
//!
//! ```no_run
//! use a0kit_sdk::live::agent::Chat;
//! use a0kit_sdk::live::{Result, expect_contains, json};
//!
//! fn verify() -> Result {
//!     let chat = Chat::new()?;
//!     let result = chat.call("pin_note", &json!({ "text": "milk" }))?;
//!     expect_contains("the tool's result", &result, "Pinned")?;
//!     chat.say("What is pinned?")?;
//!     expect_contains("the prompt", &chat.prompt()?, "milk")
//! }
//! ```
//!
//! [`Chat::say`], [`Chat::call`] and [`Chat::answer`] fail if the turn does. The other methods give
//! the turn's [`State`], for a rule that judges it. A bundle's rule needs the attribute
//! [`USES_AGENT`](super::USES_AGENT).

use std::time::Duration;

use super::bindings::a0kit::hook::agent;
pub use super::bindings::a0kit::hook::agent::{
    Conversation, LogItem, Message, Model, ModelRequest, Reply, State, ToolCall, ToolResult,
};
use super::{CallError, Failure, Result, Value, browser};

/// a0kit removes it when the rule, hook or scenario ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chat {
    id: String,
    time_limit_ms: Option<u32>,
}

impl Chat {
    pub fn new() -> Result<Self, CallError> {
        Ok(Self { id: agent::new_chat()?, time_limit_ms: None })
    }

    /// Scripts a chat that something else has opened, from its next message on.
    pub fn adopt(id: &str) -> Result<Self, CallError> {
        agent::adopt_chat(id)?;
        Ok(Self { id: id.into(), time_limit_ms: None })
    }

    /// The chat that the page has open, or else a new one, which the page then shows. It needs the
    /// `browser` grant.
    pub fn on_page() -> Result<Self> {
        if let Value::String(id) = browser::evaluate("() => getContext() || null", &Value::Null)? {
            return Ok(Self::adopt(&id)?);
        }
        Ok(Self::adopt(&agent::new_chat()?)?)
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// How long each call waits for A0, in place of a minute.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit_ms: Some(limit.as_millis().try_into().unwrap_or(u32::MAX)), ..self }
    }

    /// Gives the agent the profile whose tools and prompts are in `agents/<profile>/`.
    pub fn set_profile(&self, profile: &str) -> Result<(), CallError> {
        agent::set_profile(&self.id, profile)
    }

    /// Plays a whole turn in which the model only answers. Gives the answer as the user gets it.
    pub fn say(&self, text: &str) -> Result<String> {
        match self.send(text)? {
            State::Asking => self.finish()?.into_answer(),
            ended => ended.into_answer(),
        }
    }

    /// Plays a whole turn in which the model calls a tool, and gives the tool's result.
    pub fn call(&self, tool: &str, arguments: &Value) -> Result<String> {
        self.send(&format!("Use the tool {tool}."))?.require_sound()?;
        let earlier = self.read()?.tool_results.len();
        if self.respond(&Reply::call(tool, arguments))?.require_sound()? == State::Asking {
            self.finish()?.into_answer()?;
        }
        match self.read()?.tool_results.into_iter().nth(earlier) {
            Some(result) if result.found => Ok(result.text),
            Some(_) => Err(Failure::Failed(format!("A0 cannot find or import the tool `{tool}`"))),
            None => Err(Failure::Failed(format!("the tool `{tool}` gave no result"))),
        }
    }

    /// Ends the running turn with this text of the model's. Gives the answer as the user gets it.
    pub fn answer(&self, text: &str) -> Result<String> {
        match self.respond(&Reply::Answer(text.into()))? {
            State::Asking => self.finish()?.into_answer(),
            ended => ended.into_answer(),
        }
    }

    /// All the text that the model got when it was last asked.
    pub fn prompt(&self) -> Result<String> {
        let prompt = self.read()?.prompt();
        prompt.ok_or_else(|| Failure::Failed("A0 has not asked the model in this chat".into()))
    }

    pub fn log(&self) -> Result<Vec<LogItem>, CallError> {
        Ok(self.read()?.log)
    }

    /// Sends the user's message, and waits until A0 asks the model or the turn ends.
    pub fn send(&self, text: &str) -> Result<State, CallError> {
        agent::say(&self.id, text, self.time_limit_ms)
    }

    /// Waits likewise, as for a message that the page sends.
    pub fn wait(&self) -> Result<State, CallError> {
        agent::wait(&self.id, self.time_limit_ms)
    }

    /// Answers in the model's place, and waits likewise.
    pub fn respond(&self, reply: &Reply) -> Result<State, CallError> {
        agent::respond(&self.id, reply, self.time_limit_ms)
    }

    /// Gives a final answer to each further request, until the turn ends.
    pub fn finish(&self) -> Result<State, CallError> {
        agent::finish(&self.id, self.time_limit_ms)
    }

    /// Ends a turn that is stuck.
    pub fn stop(&self) -> Result<(), CallError> {
        agent::stop(&self.id)
    }

    pub fn read(&self) -> Result<Conversation, CallError> {
        agent::read(&self.id)
    }
}

impl Reply {
    pub fn call(tool: &str, arguments: &Value) -> Self {
        Self::Call(ToolCall { name: tool.into(), arguments: arguments.to_string() })
    }
}

impl State {
    /// Fails unless A0 asks the model or has answered.
    pub fn require_sound(self) -> Result<Self> {
        let problem = match self {
            Self::Asking | Self::Answered(_) => return Ok(self),
            Self::Failed(error) => format!("the turn failed: {error}"),
            Self::Endless => "the turn does not end, however often the model answers".into(),
            Self::Busy(with) => format!("the turn did not end in time; A0 is busy with: {with}"),
        };
        Err(Failure::Failed(problem))
    }

    /// Fails unless the turn has ended with an answer.
    pub fn into_answer(self) -> Result<String> {
        match self.require_sound()? {
            Self::Answered(text) => Ok(text),
            _ => Err(Failure::Failed("the turn has not ended: A0 waits for the model".into())),
        }
    }
}

impl Conversation {
    /// All the text that the model got when the chat's main loop last asked it.
    pub fn prompt(&self) -> Option<String> {
        self.requests.iter().rfind(|request| request.scripted).map(ModelRequest::text)
    }
}

impl ModelRequest {
    /// Its messages, one after the other.
    pub fn text(&self) -> String {
        let contents: Vec<_> = self.messages.iter().map(|it| it.content.as_str()).collect();
        contents.join("\n\n")
    }
}
