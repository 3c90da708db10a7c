//! The parts of a Markdown file that rules ask about, as GitHub renders it.

mod html;
mod reader;

use std::ops::Range;

use a0kit_sdk::Finding;
use a0kit_templates::block::{Block, Markers, Unpaired};

use crate::text::wording;

#[derive(Default)]
pub struct Markdown {
    pub path: String,
    pub text: String,
    pub headings: Vec<Heading>,
    /// The prose of each paragraph, without images and markup.
    pub paragraphs: Vec<Piece>,
    pub links: Vec<Link>,
    pub code_spans: Vec<CodeSpan>,
}

pub struct Piece {
    pub text: String,
    pub span: Range<usize>,
}

pub struct Heading {
    pub level: usize,
    pub text: String,
    pub span: Range<usize>,
}

pub struct Link {
    pub target: String,
    pub span: Range<usize>,
    /// An image or a video.
    pub embedded: bool,
    /// Whether it stands inside another link.
    pub clickable: bool,
}

pub struct CodeSpan {
    pub text: String,
    pub span: Range<usize>,
    /// Whether it opens a row of a table or an item of an outermost list.
    pub leads: bool,
}

impl Heading {
    /// Whether it reads as `name`, whatever its letter case, punctuation and leading emoji.
    pub fn is(&self, name: &str) -> bool {
        let shortcode = self.text.trim().strip_prefix(':').and_then(|rest| rest.split_once(':'));
        let text = shortcode.map_or(&*self.text, |(_, rest)| rest);
        // These count as letters or digits, and are emoji all the same.
        let text = text.split_once('\u{20e3}').map_or(text, |(_, rest)| rest).replace('ℹ', "");
        wording(&text) == wording(name)
    }
}

impl Markdown {
    pub fn finding(&self, span: &Range<usize>, message: impl Into<String>) -> Finding {
        Finding::new(message).span(&self.path, span.clone())
    }

    /// The highest heading of that name, and the range of what stands under it.
    pub fn section(&self, name: &str) -> Option<(&Heading, Range<usize>)> {
        let named = self.headings.iter().enumerate().filter(|(_, heading)| heading.is(name));
        let (index, heading) = named.min_by_key(|(_, heading)| heading.level)?;
        let next = self.headings[index + 1..].iter().find(|next| next.level <= heading.level);
        let end = next.map_or(self.text.len(), |next| next.span.start);
        Some((heading, heading.span.end.min(end)..end))
    }

    /// From the title to the first section.
    pub fn opening(&self) -> Range<usize> {
        let title = self.headings.first().filter(|heading| heading.level == 1);
        let section = self.headings.get(usize::from(title.is_some()));
        let end = section.map_or(self.text.len(), |section| section.span.start);
        title.map_or(0, |title| title.span.end.min(end))..end
    }

    /// None when there is neither marker, and an error when they do not make exactly one pair.
    pub fn block(&self, markers: Markers) -> Result<Option<Block>, Box<Finding>> {
        let message = "the block's markers do not make one pair, so a0kit refuses to refresh it";
        let finding = |Unpaired(span)| Box::new(self.finding(&span, message).help(markers.help()));
        markers.find(&self.text).map_err(finding)
    }
}
