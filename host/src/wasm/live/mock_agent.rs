//! The agent of `a0kit component test`: turns whose prompt and tool results a test case lists.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::failure::CallFailure;
use crate::a0::agent::{
    Conversation, LogItem, Message, Model, ModelRequest, Reply, ToolResult, TurnState,
};
use crate::error::Error;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct MockAgent {
    /// The system prompt of each request.
    prompt: String,
    /// By the name that the model calls.
    tools: BTreeMap<String, Tool>,
    log: Vec<LogItem>,
    /// The error with which each turn fails before the model is asked.
    error: Option<String>,
    #[serde(skip)]
    chats: BTreeMap<String, Chat>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Tool {
    result: String,
    /// The error with which the call fails the turn.
    error: Option<String>,
    /// Whether A0 cannot find it.
    missing: bool,
}

#[derive(Clone, Default)]
struct Chat {
    /// None before the first message.
    state: Option<TurnState>,
    messages: Vec<Message>,
    conversation: Conversation,
}

type Played<T = TurnState> = Result<T, CallFailure>;

impl MockAgent {
    pub(super) fn new_chat(&mut self) -> String {
        let chat = format!("chat-{}", self.chats.len() + 1);
        self.adopt(&chat);
        chat
    }

    pub(super) fn adopt(&mut self, chat: &str) {
        self.chats.entry(chat.into()).or_insert_with(|| Chat {
            messages: vec![Message { role: "system".into(), content: self.prompt.clone() }],
            conversation: Conversation { log: self.log.clone(), ..Conversation::default() },
            state: None,
        });
    }

    pub(super) fn say(&mut self, chat: &str, text: &str) -> Played {
        let error = self.error.clone();
        let chat = self.chat(chat)?;
        let state = error.map_or_else(|| chat.ask(text), TurnState::Failed);
        Ok(chat.state.insert(state).clone())
    }

    pub(super) fn state(&mut self, chat: &str) -> Played {
        let idle = || TurnState::Busy("waiting for a message".into());
        Ok(self.chat(chat)?.state.clone().unwrap_or_else(idle))
    }

    pub(super) fn respond(&mut self, chat: &str, reply: Reply) -> Played {
        let state = self.state(chat)?;
        if state != TurnState::Asking {
            return Err(CallFailure::Refused(format!("the model cannot reply, because {state}")));
        }
        let state = match reply {
            Reply::Answer(text) | Reply::Raw(text) => TurnState::Answered(text),
            Reply::Call { name, .. } => self.call(chat, name)?,
        };
        Ok(self.chat(chat)?.state.insert(state).clone())
    }

    pub(super) fn finish(&mut self, chat: &str) -> Played {
        self.end(chat, "Done.")?;
        self.state(chat)
    }

    pub(super) fn stop(&mut self, chat: &str) -> Played<()> {
        self.end(chat, "")
    }

    pub(super) fn read(&mut self, chat: &str) -> Played<Conversation> {
        Ok(self.chat(chat)?.conversation.clone())
    }

    fn call(&mut self, chat: &str, name: String) -> Played {
        let unlisted =
            || Error::usage(format!("the case lists no tool `{name}` under `a0.agent.tools`"));
        let Tool { result, error, missing } = self.tools.get(&name).ok_or_else(unlisted)?.clone();
        if let Some(error) = error {
            return Ok(TurnState::Failed(error));
        }
        let chat = self.chat(chat)?;
        let state = chat.ask(&result);
        chat.conversation.tool_results.push(ToolResult { name, text: result, found: !missing });
        Ok(state)
    }

    fn end(&mut self, chat: &str, answer: &str) -> Played<()> {
        if let Some(state @ TurnState::Asking) = &mut self.chat(chat)?.state {
            *state = TurnState::Answered(answer.into());
        }
        Ok(())
    }

    fn chat(&mut self, chat: &str) -> Played<&mut Chat> {
        self.chats.get_mut(chat).ok_or_else(|| CallFailure::no_chat(chat))
    }
}

impl Chat {
    /// Sends the model the history with one more text, which is the user's or a tool's.
    fn ask(&mut self, text: &str) -> TurnState {
        self.messages.push(Message { role: "user".into(), content: text.into() });
        let messages = self.messages.clone();
        let request = ModelRequest { model: Model::Chat, scripted: true, messages };
        self.conversation.requests.push(request);
        TurnState::Asking
    }
}
