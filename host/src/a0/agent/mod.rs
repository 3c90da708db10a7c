//! Turns of A0's agent, in which a0kit plays the model.
//!
//! The model is part of the monitor, in `a0kit_monitor/agent`. Messages go through A0's own API.

mod conversation;

use std::time::Duration;

pub use conversation::{
    Conversation, LogItem, Message, Model, ModelRequest, Reply, ToolResult, TurnState,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Answer, Monitor, Refusal, Request};
use crate::error::{Context, Error, Result};
use crate::report::Entry;
use crate::util::random;

const PACKAGE: [(&str, &str); 9] = [
    ("chat", include_str!("../monitor/a0kit_monitor/agent/chat.py")),
    ("control", include_str!("../monitor/a0kit_monitor/agent/control.py")),
    ("extension", include_str!("../monitor/a0kit_monitor/agent/extension.py")),
    ("messages", include_str!("../monitor/a0kit_monitor/agent/messages.py")),
    ("model", include_str!("../monitor/a0kit_monitor/agent/model.py")),
    ("observers", include_str!("../monitor/a0kit_monitor/agent/observers.py")),
    ("record", include_str!("../monitor/a0kit_monitor/agent/record.py")),
    ("server", include_str!("../monitor/a0kit_monitor/agent/server.py")),
    ("turn", include_str!("../monitor/a0kit_monitor/agent/turn.py")),
];

/// The module whose functions the host calls.
const CONTROL: &str = "agent.control";

/// The first sleeps for seconds after an error, and then hides it. The second looks for accounts at
/// providers of models before each request, which takes a third of a turn's time.
const SWITCHED_OFF: [&str; 2] = ["_error_retry", "_oauth"];

/// The first turn loads A0's knowledge base, and much of its code.
const FIRST_TURN_LIMIT: Duration = Duration::from_secs(180);

pub struct Agent<'a> {
    pub(super) monitor: Monitor<'a>,
}

impl Agent<'_> {
    /// Points A0 at the scripted model.
    pub async fn set_up(&self) -> Result<()> {
        self.monitor.add_modules("agent/", &PACKAGE).await?;
        let settings = self.monitor.call_with::<Value>(CONTROL, "set_up", json!({})).await?;
        let settings = json!({ "config": settings.map_err(cannot_play)? });
        for plugin in SWITCHED_OFF {
            // An A0 need not have it.
            drop(self.monitor.client.set_enabled(plugin, false).await?);
        }
        let saved = self.post("/api/plugins/_model_config/model_config_set", &settings).await?;
        saved.map_err(cannot_play)
    }

    /// Plays A0's first turn, which writes files and loads code that would otherwise look like a
    /// plugin's.
    pub async fn warm_up(&self) -> Result<()> {
        let chat = Self::new_id()?;
        let played = self.play_first_turn(&chat).await?;
        self.close(&chat).await?;
        played.map_err(cannot_play)
    }

    async fn play_first_turn(&self, chat: &str) -> Result<Answer<()>> {
        if let Err(refusal) = self.open(chat).await? {
            return Ok(Err(refusal));
        }
        let state = match self.say(chat, "Hello.", FIRST_TURN_LIMIT).await? {
            TurnState::Asking => self.finish(chat, FIRST_TURN_LIMIT).await?,
            TurnState::Answered(_) => {
                return Ok(Err(Refusal::new("it answered without asking the scripted model")));
            }
            other => Some(other),
        };
        Ok(match state {
            Some(TurnState::Answered(_)) | None => Ok(()),
            Some(other) => Err(Refusal::new(other.to_string())),
        })
    }

    /// Of letters and digits, like A0's own.
    pub fn new_id() -> Result<String> {
        Ok(format!("a0kit{}", &random::token()?[..8]))
    }

    /// Opens a scripted chat. Close it even if A0 refuses, which leaves half of one.
    pub async fn open(&self, chat: &str) -> Result<Answer<()>> {
        self.call::<()>("script", json!({ "chat": chat, "is_adopted": false })).await?;
        self.post("/api/chat_create", &json!({ "new_context": chat })).await
    }

    /// Scripts a chat whose messages somebody else may send.
    pub async fn adopt(&self, chat: &str) -> Result<()> {
        self.call("script", json!({ "chat": chat, "is_adopted": true })).await
    }

    pub async fn set_profile(&self, chat: &str, profile: &str) -> Result<Answer<()>> {
        let exists: bool =
            self.call("set_profile", json!({ "chat": chat, "profile": profile })).await?;
        Ok(exists.then_some(()).ok_or_else(|| Refusal::new("the chat does not exist yet")))
    }

    /// Sends the user's message, and waits until A0 asks the model or the turn ends.
    pub async fn say(&self, chat: &str, text: &str, limit: Duration) -> Result<TurnState> {
        if let Some(earlier) = self.call("finish_earlier", waiting(chat, limit)).await? {
            return Ok(earlier);
        }
        let message = json!({ "context": chat, "text": text });
        let sending = tokio::time::timeout(limit, self.post("/api/message_async", &message));
        let state = match sending.await.ok().transpose()? {
            Some(Ok(())) => return self.wait(chat, limit).await,
            Some(Err(refusal)) => TurnState::Failed(refusal.message),
            None => TurnState::Busy("taking the message".into()),
        };
        let refused = json!({ "chat": chat, "text": text, "state": state });
        self.call::<()>("refuse_message", refused).await.map(|()| state)
    }

    pub async fn wait(&self, chat: &str, limit: Duration) -> Result<TurnState> {
        self.call("wait", waiting(chat, limit)).await
    }

    /// Answers in the model's place once A0 asks, and waits again.
    pub async fn respond(
        &self,
        chat: &str,
        reply: &Reply,
        limit: Duration,
    ) -> Result<Answer<TurnState>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Outcome {
            Replied(TurnState),
            NotAsked(TurnState),
        }

        let mut arguments = waiting(chat, limit);
        arguments["reply"] = json!(reply);
        Ok(match self.call("respond", arguments).await? {
            Outcome::Replied(state) => Ok(state),
            Outcome::NotAsked(state) => {
                Err(Refusal::new(format!("the model cannot reply, because {state}")))
            }
        })
    }

    /// Gives final answers until the turn ends. None if no message has been sent in this chat.
    pub async fn finish(&self, chat: &str, limit: Duration) -> Result<Option<TurnState>> {
        self.call("finish", waiting(chat, limit)).await
    }

    pub async fn stop(&self, chat: &str) -> Result<()> {
        self.call("stop", json!({ "chat": chat })).await
    }

    pub async fn read(&self, chat: &str) -> Result<Conversation> {
        self.call("read", json!({ "chat": chat })).await
    }

    /// Stops and removes the chat, and gives what was said in it.
    pub async fn close(&self, chat: &str) -> Result<Vec<Entry>> {
        let transcript = self.call("close", json!({ "chat": chat })).await?;
        if self.monitor.client.remove_chat(chat).await?.is_err() {
            self.call::<()>("discard", json!({ "chat": chat })).await?;
        }
        Ok(transcript)
    }

    async fn post(&self, path: &str, body: &Value) -> Result<Answer<()>> {
        let response = self.monitor.client.request(&Request::post(path, body)).await?;
        Ok(response.and_then(|response| match response.status {
            500 => Err(Refusal::new(response.text().trim())),
            _ => response.json::<Value>().map(drop),
        }))
    }

    async fn call<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Result<T> {
        let answer = self.monitor.call_with(CONTROL, function, arguments).await?;
        answer.or_no_verdict(|| "the scripted model failed inside A0")
    }
}

fn waiting(chat: &str, limit: Duration) -> Value {
    json!({ "chat": chat, "seconds": limit.as_secs_f64() })
}

fn cannot_play(refusal: Refusal) -> Error {
    Error::no_verdict("A0 cannot play a turn even without the plugin")
        .detail(refusal.message)
        .help("check the image, and the plugins that `--with` adds")
}
