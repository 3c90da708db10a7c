//! One pass over the parser's events.

use std::ops::Range;

use a0kit_templates::block::markdown_events;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::{CodeSpan, Heading, Link, Markdown, Piece};

#[derive(Default)]
pub(super) struct Reader {
    pub document: Markdown,
    /// The text of the open paragraph or heading.
    pub prose: String,
    pub open_links: usize,
    /// The level and the start of an open `<h1>` to `<h6>`.
    pub html_heading: Option<(usize, usize)>,
    open_images: usize,
    open_lists: usize,
    open_quotes: usize,
    /// Whether a row or an item has begun and has no text yet.
    leads: bool,
}

impl Markdown {
    pub fn parse(path: &str, text: String) -> Self {
        let mut reader = Reader::default();
        for (event, span) in markdown_events(&text) {
            reader.take(event, &text, span);
        }
        Self { path: path.to_owned(), text, ..reader.document }
    }
}

impl Reader {
    fn take(&mut self, event: Event, text: &str, span: Range<usize>) {
        let source = text.get(span.clone()).unwrap_or_default();
        match event {
            Event::Start(Tag::HtmlBlock) => {
                self.prose.clear();
                self.html(source, span.start);
            }
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span.start..span.start + source.trim_end().len()),
            Event::InlineHtml(_) => self.html(source, span.start),
            Event::Code(code) => {
                let leads = self.leads;
                self.document.code_spans.push(CodeSpan { text: code.to_string(), span, leads });
                self.words(&code);
            }
            Event::Text(words) => self.words(&words),
            Event::SoftBreak | Event::HardBreak => self.words("\n"),
            _ => {}
        }
    }

    fn words(&mut self, words: &str) {
        self.leads = false;
        if self.open_images == 0 {
            self.prose += words;
        }
    }

    fn start(&mut self, tag: Tag, span: Range<usize>) {
        match tag {
            Tag::Paragraph | Tag::Heading { .. } => self.prose.clear(),
            Tag::TableRow => self.leads = true,
            Tag::Item => self.leads = self.open_lists == 1,
            Tag::List(_) => self.open_lists += 1,
            Tag::BlockQuote(_) => self.open_quotes += 1,
            Tag::Link { dest_url, link_type, .. } => {
                if link_type != pulldown_cmark::LinkType::Email {
                    self.link(&dest_url, span, false);
                }
                self.open_links += 1;
            }
            Tag::Image { dest_url, .. } => {
                self.link(&dest_url, span, true);
                self.open_images += 1;
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Range<usize>) {
        match tag {
            TagEnd::Heading(level) if self.open_lists + self.open_quotes == 0 => {
                self.heading(level as usize, span);
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.paragraph(span),
            TagEnd::TableCell => self.leads = false,
            TagEnd::List(_) => self.open_lists -= 1,
            TagEnd::BlockQuote(_) => self.open_quotes -= 1,
            TagEnd::Link => self.open_links = self.open_links.saturating_sub(1),
            TagEnd::Image => self.open_images -= 1,
            _ => {}
        }
    }

    fn paragraph(&mut self, span: Range<usize>) {
        // An HTML block may hold a heading too, and then the prose is what follows that.
        let after = self.document.headings.last().map_or(0, |heading| heading.span.end);
        let span = span.start.max(after).min(span.end)..span.end;
        let text = self.prose.trim().to_owned();
        if text.contains(char::is_alphanumeric) {
            self.document.paragraphs.push(Piece { text, span });
        }
    }

    pub fn heading(&mut self, level: usize, span: Range<usize>) {
        let text = std::mem::take(&mut self.prose);
        self.document.headings.push(Heading { level, text, span });
    }

    pub fn link(&mut self, target: &str, span: Range<usize>, embedded: bool) {
        let (target, clickable) = (target.to_owned(), self.open_links > 0);
        self.document.links.push(Link { target, span, embedded, clickable });
    }
}
