//! Reads HTML.

use std::convert::Infallible;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

/// A start tag.
#[derive(Default)]
pub(crate) struct Tag {
    pub name: String,
    pub attributes: Vec<Attribute>,
    /// The text that follows, when the element is a script.
    pub script: Option<Range<usize>>,
    pub is_in_template: bool,
    /// Where the element's content starts.
    end: usize,
}

pub(crate) struct Attribute {
    pub name: String,
    /// With its character references decoded.
    pub value: String,
    /// Where the value is written.
    pub span: Range<usize>,
}

impl Tag {
    /// Of two attributes with one name, a browser takes the first.
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.name == name)
    }

    pub fn value(&self, name: &str) -> &str {
        self.get(name).map_or("", |it| it.value.trim())
    }

    /// The id of an `x-extension`.
    pub fn surface(&self) -> Option<String> {
        self.get("id").filter(|_| self.name == "x-extension").map(|id| id.value.trim().to_owned())
    }

    pub fn is_module(&self) -> bool {
        self.value("type").eq_ignore_ascii_case("module")
    }

    /// Whether it is a script that a browser runs, and no data or template.
    pub fn is_javascript(&self) -> bool {
        let kind = self.value("type").to_ascii_lowercase();
        self.name == "script" && (matches!(&*kind, "" | "module") || kind.ends_with("javascript"))
    }
}

pub(crate) fn tags(text: &str) -> Vec<Tag> {
    let (mut tags, mut templates, mut is_start_tag) = (Vec::<Tag>::new(), 0_usize, false);
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let boundary = |offset: usize| text.floor_char_boundary(offset);
    let on_event = |event: CallbackEvent<'_>, span: Span<usize>| -> Option<Infallible> {
        if let CallbackEvent::OpenStartTag { name } = event {
            tags.push(Tag { name: string(name), is_in_template: templates > 0, ..Tag::default() });
            templates += usize::from(name == b"template");
            is_start_tag = true;
        }
        let tag = tags.last_mut()?;
        let span = boundary(span.start)..boundary(span.end.max(span.start));
        match event {
            CallbackEvent::AttributeName { name } if is_start_tag => {
                tag.attributes.push(Attribute { name: string(name), value: String::new(), span });
            }
            CallbackEvent::AttributeValue { value } if is_start_tag => {
                let attribute = tag.attributes.last_mut()?;
                (attribute.value, attribute.span) = (string(value), span);
            }
            CallbackEvent::CloseStartTag { .. } => (tag.end, is_start_tag) = (span.end, false),
            CallbackEvent::EndTag { name: b"script" } if tag.name == "script" => {
                tag.script.get_or_insert(tag.end..span.start);
            }
            CallbackEvent::EndTag { name: b"template" } => templates = templates.saturating_sub(1),
            _ => {}
        }
        None
    };
    let mut emitter = CallbackEmitter::new(on_event);
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(text, emitter).finish();
    tags
}
