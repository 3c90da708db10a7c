//! Looks for a text in the tool's result, the reply or the prompt.

use a0kit_sdk::live::steps::Step;
use a0kit_sdk::live::{Failure, Result, Value};

use super::conversation::{Conversation, play};
use crate::library::page::texts_under;
use crate::library::scene::is_red_proof;

const SHOWN_CHARS: usize = 600;
/// A shorter match says nothing about what the author meant.
const LEAST_MATCH_CHARS: usize = 6;

#[derive(Clone, Copy)]
pub enum Subject {
    ToolResult,
    Reply,
    Prompt,
}

pub fn contains(step: &Step, subject: Subject) -> Result {
    check(step, subject, true)
}

pub fn lacks(step: &Step, subject: Subject) -> Result {
    check(step, subject, false)
}

fn check(step: &Step, subject: Subject, is_wanted: bool) -> Result {
    let parts = match step.arguments.first() {
        Some(part) => vec![part.as_str()],
        None => texts_under(step)?,
    };
    play(|conversation| match subject.read(conversation)? {
        Some(text) => parts.iter().try_for_each(|part| subject.judge(&text, part, is_wanted)),
        // That the tool is gone must not make "no error in its result" look like a test of it.
        None if !is_wanted && is_red_proof() => Ok(()),
        None => Err(Failure::Failed(subject.absence().into())),
    })
}

impl Subject {
    fn read(self, conversation: &mut Conversation) -> Result<Option<String>> {
        match self {
            Self::ToolResult => Ok(conversation.tool_result()),
            Self::Reply => conversation.reply(),
            Self::Prompt => conversation.prompt(),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::ToolResult => "the tool's result",
            Self::Reply => "the reply",
            Self::Prompt => "the prompt",
        }
    }

    fn absence(self) -> &'static str {
        match self {
            Self::ToolResult => "expected a tool's result, but no earlier step has got one",
            Self::Reply => "expected a reply, but no earlier step has started a turn",
            Self::Prompt => "expected a prompt, but A0 has not asked the model",
        }
    }

    fn judge(self, text: &str, part: &str, is_wanted: bool) -> Result {
        // The prompt has messages and results as JSON.
        let escaped = Value::from(part).to_string();
        let as_json = || text.find(&escaped[1..escaped.len() - 1]);
        let at = text.find(part).or_else(|| as_json().filter(|_| matches!(self, Self::Prompt)));
        let (expected, found) = match (at, is_wanted) {
            (Some(_), true) | (None, false) => return Ok(()),
            (Some(at), false) => (format!("text without {part:?}"), excerpt(text, at)),
            (None, true) => (format!("text with {part:?}"), without(text, part)),
        };
        Err(Failure::mismatch(self.name(), expected, found))
    }
}

/// A short text whole, and of a long one the place that has most of the part's beginning.
fn without(text: &str, part: &str) -> String {
    let length = text.chars().count();
    if length <= SHOWN_CHARS {
        return format!("{text:?}");
    }
    let (lower, part) = (text.to_ascii_lowercase(), part.to_ascii_lowercase());
    let ends = part.char_indices().map(|(at, c)| at + c.len_utf8()).skip(LEAST_MATCH_CHARS - 1);
    match ends.map_while(|end| lower.find(&part[..end])).last() {
        Some(at) => {
            format!("{length} characters, of which these come closest: {}", excerpt(text, at))
        }
        None => format!("{length} characters that begin with {}", excerpt(text, 0)),
    }
}

/// It begins where a word does, because the end of a secret alone could not be masked.
fn excerpt(text: &str, at: usize) -> String {
    let line = text[..at].rfind('\n').map_or(0, |it| it + 1);
    let start = match at - line {
        ..=80 => line,
        _ => text[line..text.floor_char_boundary(at - 40)]
            .rfind(' ')
            .map_or(line, |it| line + it + 1),
    };
    let mut rest = text[start..].chars();
    let shown: String = rest.by_ref().take(SHOWN_CHARS / 2).collect();
    let (before, after) = (if start > 0 { "…" } else { "" }, rest.next().map_or("", |_| "…"));
    format!("{:?}", format!("{before}{shown}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(subject: Subject, text: &str, part: &str, is_wanted: bool) -> Option<String> {
        let Err(Failure::Failed(message)) = subject.judge(text, part, is_wanted) else {
            return None;
        };
        Some(message)
    }

    #[test]
    fn a_failure_shows_the_place_that_matters() {
        assert_eq!(
            message(Subject::Reply, "Pinned: Milk", "milk", true).unwrap(),
            r#"the reply: expected text with "milk", found "Pinned: Milk""#
        );
        let prompt = format!("{}\n## Pinned Notes\n- tea", "é ".repeat(400));
        assert_eq!(
            message(Subject::Prompt, &prompt, "pinned notes:", true).unwrap(),
            "the prompt: expected text with \"pinned notes:\", found 822 characters, of which \
             these come closest: \"…## Pinned Notes\\n- tea\""
        );
        assert_eq!(
            message(Subject::Prompt, &prompt, "tea", false).unwrap(),
            r#"the prompt: expected text without "tea", found "…- tea""#
        );
    }

    #[test]
    fn only_the_prompt_is_searched_for_the_text_as_json() {
        let text = r#"{"tool_result": "said \"hi\""}"#;
        assert_eq!(message(Subject::Prompt, text, r#"said "hi""#, true), None);
        assert!(message(Subject::Prompt, text, r#"said "hi""#, false).is_some());
        assert!(message(Subject::ToolResult, text, r#"said "hi""#, true).is_some());
    }
}
