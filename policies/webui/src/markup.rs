//! Reads HTML.

use std::convert::Infallible;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use crate::outline::{Outline, Reference, Usage};

/// A start tag.
#[derive(Default)]
pub(crate) struct Tag {
    name: String,
    /// Each with its value and where that stands.
    attributes: Vec<(String, String, Range<usize>)>,
    /// Where the element's content starts.
    end: usize,
    /// The text that follows, when the element is a script.
    script: Option<Range<usize>>,
}

impl Tag {
    fn get(&self, name: &str) -> Option<(&str, &Range<usize>)> {
        let (_, value, span) = self.attributes.iter().find(|(it, ..)| it == name)?;
        Some((value.trim(), span))
    }

    fn value(&self, name: &str) -> &str {
        self.get(name).map_or("", |(value, _)| value)
    }

    /// The id of an `x-extension`.
    pub(crate) fn surface(&self) -> Option<String> {
        self.get("id").filter(|_| self.name == "x-extension").map(|(id, _)| id.to_owned())
    }

    fn reference(&self) -> Option<Reference> {
        let (attribute, usage) = match self.name.as_str() {
            "script" | "img" | "iframe" | "source" | "audio" | "video" => ("src", Usage::Asset),
            "link" if self.value("rel").eq_ignore_ascii_case("stylesheet") => {
                ("href", Usage::Asset)
            }
            "x-component" => ("path", Usage::Component),
            _ => return None,
        };
        let (url, span) = self.get(attribute)?;
        Some(Reference { url: url.to_owned(), usage, span: span.clone(), is_static: false })
    }
}

pub(crate) fn tags(text: &str) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::new();
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let boundary = |offset: usize| text.floor_char_boundary(offset);
    let on_event = |event: CallbackEvent<'_>, span: Span<usize>| -> Option<Infallible> {
        if let CallbackEvent::OpenStartTag { name } = event {
            tags.push(Tag { name: string(name), ..Tag::default() });
        }
        let tag = tags.last_mut()?;
        let span = boundary(span.start)..boundary(span.end.max(span.start));
        match event {
            CallbackEvent::AttributeName { name } => {
                tag.attributes.push((string(name), String::new(), span));
            }
            CallbackEvent::AttributeValue { value } => {
                let attribute = tag.attributes.last_mut()?;
                (attribute.1, attribute.2) = (string(value), span);
            }
            CallbackEvent::CloseStartTag { .. } => tag.end = span.end,
            CallbackEvent::EndTag { name: b"script" } if tag.name == "script" => {
                tag.script.get_or_insert(tag.end..span.start);
            }
            _ => {}
        }
        None
    };
    let mut emitter = CallbackEmitter::new(on_event);
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(text, emitter).finish();
    tags
}

impl Outline {
    pub(crate) fn markup(&mut self, text: &str) {
        for tag in tags(text) {
            self.surfaces.extend(tag.surface());
            self.references.extend(tag.reference());
            let kind = tag.value("type").to_ascii_lowercase();
            if let Some(range) = &tag.script
                && (matches!(&*kind, "" | "module") || kind.ends_with("javascript"))
                && let Some(script) = text.get(range.clone())
            {
                self.script(script, range.start);
            }
        }
    }
}
