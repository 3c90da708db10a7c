//! The chats that a rule or a scenario held with A0's agent.

use maud::{Markup, html};

use crate::report::{Conversation, Entry, Speaker};
use crate::util::escape::{inline, plain};

pub(super) fn conversations(conversations: &[Conversation]) -> Markup {
    html! {
        @for Conversation { entries, truncated } in conversations {
            dl.conversation {
                @if *truncated { dt { "…" } dd { small { "Earlier entries are left out." } } }
                @for it in entries { (entry(it)) }
            }
        }
    }
}

fn entry(Entry { speaker, tool, text }: &Entry) -> Markup {
    let (name, verb) = match speaker {
        Speaker::User => ("user", ""),
        Speaker::Model => ("model", "calls "),
        Speaker::Tool => ("tool", "result of "),
        Speaker::A0 => ("A0", ""),
    };
    html! {
        dt { (name) }
        dd {
            @if let Some(tool) = tool { (verb) code { (inline(tool)) } }
            @if tool.is_some() || *speaker == Speaker::A0 { pre { (plain(text)) } } @else { (plain(text)) }
        }
    }
}
