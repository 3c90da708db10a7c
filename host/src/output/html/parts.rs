//! The small pieces that the whole page is made of.

use maud::{Markup, html};

use crate::output::summary::Fact;
use crate::report::Status;
use crate::util::escape::{code_spans, plain};

pub(super) fn facts(facts: Vec<Fact>) -> Markup {
    html! { dl { @for (label, text) in facts { dt { (label) } dd { (prose(&text)) } } } }
}

pub(super) fn badge(status: Status, text: &str) -> Markup {
    html! { span class={ "badge " (status) } { (text) } }
}

pub(super) fn prose(text: &str) -> Markup {
    let text = plain(text);
    html! { @for (is_code, part) in code_spans(&text) { @if is_code { code { (part) } } @else { (part) } } }
}
