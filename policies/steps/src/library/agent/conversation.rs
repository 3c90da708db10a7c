//! The scenario's chat, and how far its turn has come.

use std::cell::RefCell;
use std::time::Duration;

use a0kit_sdk::live::agent::{Chat, Reply, State};
use a0kit_sdk::live::{Failure, Result, Value, browser, steps};

use crate::library::scene::is_red_proof;

/// What the user says if the scenario lets the model speak first.
const OPENING: &str = "Go ahead.";
/// For a message that the page is to send.
const PAGE_TIME: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Conversation {
    /// None before the first message, and after a turn has failed.
    chat: Option<Chat>,
    /// None before the first message.
    state: Option<State>,
    /// Whether the page sends the user's messages.
    is_on_page: bool,
    /// Of the latest call.
    tool_result: Option<String>,
}

thread_local! {
    static CONVERSATION: RefCell<Conversation> = RefCell::default();
}

/// Does one step's work. The last step also ends the turn, which may still fail.
pub fn play(work: impl FnOnce(&mut Conversation) -> Result) -> Result {
    CONVERSATION.with_borrow_mut(|conversation| {
        work(conversation)?;
        if steps::is_last() && !is_red_proof() { conversation.finish() } else { Ok(()) }
    })
}

impl Conversation {
    pub fn adopt_page(&mut self) -> Result {
        self.finish()?;
        *self = Self { chat: Some(Chat::on_page()?), is_on_page: true, ..Self::default() };
        Ok(())
    }

    pub fn say(&mut self, text: &str) -> Result {
        self.finish()?;
        let state = self.chat()?.send(text)?;
        self.advance(state)
    }

    pub fn answer(&mut self, text: &str) -> Result {
        if self.state.is_none() || self.is_on_page {
            self.begin_turn()?;
        }
        self.respond(&Reply::Answer(text.into()))
    }

    /// With `may_be_refused`, A0's warning to the model counts as the result.
    pub fn call(&mut self, tool: &str, arguments: &Value, may_be_refused: bool) -> Result {
        self.tool_result = None;
        self.begin_turn()?;
        let chat = self.chat()?;
        let before = chat.read()?;
        self.respond(&Reply::call(tool, arguments))?;
        let after = chat.read()?;
        let mut logged = after.log.iter().skip(before.log.len());
        let warning = logged.rfind(|item| item.kind == "warning").map(|item| item.content.clone());
        self.tool_result =
            Some(match (after.tool_results.get(before.tool_results.len()), warning) {
                (Some(result), _) if result.found => result.text.clone(),
                (Some(_), _) => return fail(format!("A0 cannot find or import the tool `{tool}`")),
                (None, Some(warning)) if may_be_refused => warning,
                (None, Some(warning)) => {
                    return fail(format!(
                        "the tool `{tool}` gave no result, and A0 warns: {warning}"
                    ));
                }
                (None, None) => return fail(format!("the tool `{tool}` gave no result")),
            });
        Ok(())
    }

    pub fn tool_result(&self) -> Option<String> {
        self.tool_result.clone()
    }

    /// Ends the turn first, with a plain answer.
    pub fn reply(&mut self) -> Result<Option<String>> {
        self.await_page()?;
        self.finish()?;
        self.state.clone().map(State::into_answer).transpose()
    }

    pub fn prompt(&mut self) -> Result<Option<String>> {
        self.await_page()?;
        let read = self.chat.as_ref().map(Chat::read).transpose()?;
        Ok(read.and_then(|conversation| conversation.prompt()))
    }

    fn chat(&mut self) -> Result<Chat> {
        let chat = match self.chat.take() {
            Some(chat) => chat,
            None if browser::is_open() => Chat::on_page()?,
            None => Chat::new()?,
        };
        Ok(self.chat.insert(chat).clone())
    }

    fn is_asking(&self) -> bool {
        self.state == Some(State::Asking)
    }

    fn begin_turn(&mut self) -> Result {
        match (self.is_asking(), self.is_on_page) {
            (true, _) => Ok(()),
            (false, true) => self.wait(),
            (false, false) => self.say(OPENING),
        }
    }

    fn await_page(&mut self) -> Result {
        if self.is_on_page && self.state.is_none() { self.wait() } else { Ok(()) }
    }

    fn wait(&mut self) -> Result {
        let state = self.chat()?.time_limit(PAGE_TIME).wait()?;
        self.advance(state)
    }

    fn respond(&mut self, reply: &Reply) -> Result {
        if let Some(State::Answered(text)) = &self.state {
            let found = format!("that the turn has ended with {text:?}");
            return Err(Failure::mismatch("the turn", "A0 to ask the model", found));
        }
        let state = self.chat()?.respond(reply)?;
        self.advance(state)
    }

    fn finish(&mut self) -> Result {
        if !self.is_asking() {
            return Ok(());
        }
        let state = self.chat()?.finish()?;
        self.advance(state)
    }

    /// The red-proof goes on after a failure, and then needs a new chat.
    fn advance(&mut self, state: State) -> Result {
        match state.require_sound() {
            Ok(state) => self.state = Some(state),
            Err(failure) => {
                std::mem::take(self).chat.map(|chat| chat.stop()).transpose()?;
                return Err(failure);
            }
        }
        Ok(())
    }
}

fn fail(message: String) -> Result {
    Err(Failure::Failed(message))
}
