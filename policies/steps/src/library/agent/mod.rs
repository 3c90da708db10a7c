//! A chat with the agent, in which the scenario plays both the user and the model.

mod arguments;
mod checks;
mod conversation;

use a0kit_sdk::live::steps::Step;
use a0kit_sdk::live::{Failure, Result};

pub use self::checks::{Subject, contains, lacks};
use self::conversation::play;
use super::scene::{act, go, is_red_proof};

pub fn script_page(_: &Step) -> Result {
    go(play(|chat| chat.adopt_page()))
}

pub fn say(step: &Step) -> Result {
    let text = text_of(step)?;
    without_blame(play(|chat| chat.say(text)))
}

pub fn answer(step: &Step) -> Result {
    let text = text_of(step)?;
    go(play(|chat| chat.answer(text)))
}

pub fn call(step: &Step) -> Result {
    let (tool, arguments) = (step.argument(0)?, arguments::of(step)?);
    act(step, play(|chat| chat.call(tool, &arguments, false)))
}

pub fn try_to_call(step: &Step) -> Result {
    let (tool, arguments) = (step.argument(0)?, arguments::of(step)?);
    act(step, play(|chat| chat.call(tool, &arguments, true)))
}

fn text_of(step: &Step) -> Result<&str> {
    let text = step.arguments.first().or(step.doc_string.as_ref()).map(String::as_str);
    text.ok_or_else(|| Failure::Failed("expected a doc string under the step".into()))
}

/// If A0 cannot chat even without the plugin, every later step would fail and prove nothing.
fn without_blame(result: Result) -> Result {
    match result {
        Err(Failure::Failed(why)) if is_red_proof() => {
            Err(Failure::Other(format!("without the plugin, {why}")))
        }
        result => result,
    }
}
