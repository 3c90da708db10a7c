//! The `agent` import, and the end of the chats that it opens.

use std::time::Duration;

use super::Access;
use super::access::done;
use super::bindings::api::a0kit::hook::agent as wit;
use super::bindings::api::a0kit::hook::errors::CallError;
use super::failure::{CallFailure, accepted};
use crate::a0::agent::{
    Agent, Conversation, LogItem, Message, Model, ModelRequest, Reply, ToolResult, TurnState,
};
use crate::report;
use crate::rule::Grant;
use crate::wasm::state::State;

const USUAL_TIME_LIMIT: Duration = Duration::from_secs(60);

/// How many chats of one rule, hook or scenario the report keeps.
const REPORTED_CHATS: usize = 30;

impl wit::Host for State {
    async fn new_chat(&mut self) -> Result<String, CallError> {
        let live = &self.live;
        let opening = async {
            if let Some(mut mock) = live.mock() {
                return Ok(mock.agent()?.new_chat());
            }
            let (agent, chat) = (live.agent()?, Agent::new_id()?);
            live.note_chat(&chat);
            accepted(agent.open(&chat).await)?;
            live.page.show_chat(&chat).await?;
            Ok(chat)
        };
        live.call((Grant::Agent, "new-chat"), "", done, opening).await
    }

    async fn adopt_chat(&mut self, chat: String) -> Result<(), CallError> {
        let live = &self.live;
        let adopting = async {
            // A0 names the chat's folder after it, and deletes that with the chat.
            if chat.is_empty() || !chat.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
            {
                return Err(CallFailure::Refused(format!("`{chat}` is not the id of a chat")));
            }
            if let Some(mut mock) = live.mock() {
                return mock.agent().map(|agent| agent.adopt(&chat));
            }
            live.agent()?.adopt(&chat).await?;
            live.note_chat(&chat);
            Ok(())
        };
        live.call((Grant::Agent, "adopt-chat"), "", done, adopting).await
    }

    async fn set_profile(&mut self, chat: String, profile: String) -> Result<(), CallError> {
        let live = &self.live;
        let setting = async {
            if let Some(mut mock) = live.mock() {
                return mock.agent()?.state(&chat).map(drop);
            }
            accepted(live.agent_of(&chat)?.set_profile(&chat, &profile).await)
        };
        live.call((Grant::Agent, "set-profile"), &profile, done, setting).await
    }

    async fn say(
        &mut self,
        chat: String,
        text: String,
        limit: Option<u32>,
    ) -> Result<wit::State, CallError> {
        let (live, limit) = (&self.live, self.time_limit(limit));
        let saying = async {
            if let Some(mut mock) = live.mock() {
                return mock.agent()?.say(&chat, &text);
            }
            Ok(live.agent_of(&chat)?.say(&chat, &text, limit).await?)
        };
        live.play("say", &text, saying).await
    }

    async fn wait(&mut self, chat: String, limit: Option<u32>) -> Result<wit::State, CallError> {
        let (live, limit) = (&self.live, self.time_limit(limit));
        let waiting = async {
            if let Some(mut mock) = live.mock() {
                return mock.agent()?.state(&chat);
            }
            Ok(live.agent_of(&chat)?.wait(&chat, limit).await?)
        };
        live.play("wait", "", waiting).await
    }

    async fn respond(
        &mut self,
        chat: String,
        reply: wit::Reply,
        limit: Option<u32>,
    ) -> Result<wit::State, CallError> {
        let (live, limit) = (&self.live, self.time_limit(limit));
        let arguments = match &reply {
            wit::Reply::Call(call) => format!("{} {}", call.name, call.arguments),
            wit::Reply::Answer(text) | wit::Reply::Raw(text) => text.clone(),
        };
        let responding = async {
            let reply = from_wit(reply)?;
            if let Some(mut mock) = live.mock() {
                return mock.agent()?.respond(&chat, reply);
            }
            accepted(live.agent_of(&chat)?.respond(&chat, &reply, limit).await)
        };
        live.play("respond", &arguments, responding).await
    }

    async fn finish(&mut self, chat: String, limit: Option<u32>) -> Result<wit::State, CallError> {
        let (live, limit) = (&self.live, self.time_limit(limit));
        let finishing = async {
            if let Some(mut mock) = live.mock() {
                return mock.agent()?.finish(&chat);
            }
            let state = live.agent_of(&chat)?.finish(&chat, limit).await?;
            state
                .ok_or_else(|| CallFailure::Refused("no message has been sent in this chat".into()))
        };
        live.play("finish", "", finishing).await
    }

    async fn stop(&mut self, chat: String) -> Result<(), CallError> {
        let live = &self.live;
        let stopping = async {
            if let Some(mut mock) = live.mock() {
                return mock.agent()?.stop(&chat);
            }
            Ok(live.agent_of(&chat)?.stop(&chat).await?)
        };
        live.call((Grant::Agent, "stop"), "", done, stopping).await
    }

    async fn read(&mut self, chat: String) -> Result<wit::Conversation, CallError> {
        let live = &self.live;
        let reading = async {
            if let Some(mut mock) = live.mock() {
                return mock.agent()?.read(&chat);
            }
            Ok(live.agent_of(&chat)?.read(&chat).await?)
        };
        live.call((Grant::Agent, "read"), "", done, reading).await.map(to_wit)
    }
}

impl State {
    fn time_limit(&self, milliseconds: Option<u32>) -> Duration {
        let wanted = milliseconds.map(|it| Duration::from_millis(it.into()));
        wanted.unwrap_or(USUAL_TIME_LIMIT).min(self.view.repo.limits().hook_time())
    }
}

impl Access {
    /// Stops and removes the chats that are open, and gives what was said in them. An error ends
    /// the run, as that of a call does.
    pub(crate) async fn end_chats(&self) -> Vec<report::Conversation> {
        let mut conversations = Vec::new();
        for chat in self.take_chats() {
            let (Ok(agent), None) = (self.agent(), self.host_error()) else { break };
            match agent.close(&chat).await {
                Ok(entries) if entries.is_empty() || conversations.len() == REPORTED_CHATS => {}
                Ok(entries) => conversations.push(report::Conversation::new(entries)),
                Err(error) => self.abort(error),
            }
        }
        conversations
    }

    fn agent(&self) -> Result<Agent<'_>, CallFailure> {
        self.a0_client()?;
        let theirs = "under `--url`, a0kit leaves the user's model settings alone";
        let instance = self.instance().ok_or(CallFailure::Unavailable(theirs))?;
        let unasked = "this A0 has no scripted model, as no rule with `uses-agent` was selected \
                       when it booted";
        self.context.has_model.then(|| instance.agent()).ok_or(CallFailure::Unavailable(unasked))
    }

    fn agent_of(&self, chat: &str) -> Result<Agent<'_>, CallFailure> {
        let agent = self.agent()?;
        self.has_chat(chat).then_some(agent).ok_or_else(|| CallFailure::no_chat(chat))
    }

    async fn play(
        &self,
        function: &str,
        arguments: &str,
        work: impl Future<Output = Result<TurnState, CallFailure>>,
    ) -> Result<wit::State, CallError> {
        let state = self.call((Grant::Agent, function), arguments, TurnState::to_string, work);
        Ok(match state.await? {
            TurnState::Asking => wit::State::Asking,
            TurnState::Answered(text) => wit::State::Answered(text),
            TurnState::Failed(error) => wit::State::Failed(error),
            TurnState::Endless => wit::State::Endless,
            TurnState::Busy(with) => wit::State::Busy(with),
        })
    }
}

fn from_wit(reply: wit::Reply) -> Result<Reply, CallFailure> {
    Ok(match reply {
        wit::Reply::Answer(text) => Reply::Answer(text),
        wit::Reply::Raw(text) => Reply::Raw(text),
        wit::Reply::Call(wit::ToolCall { name, arguments }) => {
            let arguments = serde_json::from_str(&arguments).map_err(|why| {
                CallFailure::Refused(format!(
                    "the arguments of `{name}` are not a JSON object: {why}"
                ))
            })?;
            Reply::Call { name, arguments }
        }
    })
}

fn to_wit(Conversation { requests, tool_results, log }: Conversation) -> wit::Conversation {
    let message = |Message { role, content }| wit::Message { role, content };
    let request = |ModelRequest { model, scripted, messages }| wit::ModelRequest {
        model: match model {
            Model::Chat => wit::Model::Chat,
            Model::Utility => wit::Model::Utility,
            Model::Embedding => wit::Model::Embedding,
        },
        scripted,
        messages: messages.into_iter().map(message).collect(),
    };
    let result = |ToolResult { name, text, found }| wit::ToolResult { name, text, found };
    let item = |LogItem { kind, heading, content }| wit::LogItem { kind, heading, content };
    wit::Conversation {
        requests: requests.into_iter().map(request).collect(),
        tool_results: tool_results.into_iter().map(result).collect(),
        log: log.into_iter().map(item).collect(),
    }
}
