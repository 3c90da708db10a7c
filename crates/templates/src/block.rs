//! Managed blocks: the parts of an author's Markdown that a0kit writes, between two comments.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

pub const BADGES: Markers = Markers { start: "BADGES:START", end: "BADGES:END" };
pub const CLAUDE: Markers = Markers { start: "a0:common:start", end: "a0:common:end" };
pub const DEVELOPING: Markers = Markers { start: "a0:developing:start", end: "a0:developing:end" };

/// The first words of the two comments around a block.
#[derive(Clone, Copy)]
pub struct Markers {
    pub start: &'static str,
    pub end: &'static str,
}

/// Where a block stands in its file.
#[derive(Debug, PartialEq, Eq)]
pub struct Block {
    pub start_marker: Range<usize>,
    pub inside: Range<usize>,
}

/// The first marker that keeps a file's markers from making exactly one pair.
#[derive(Debug, PartialEq, Eq)]
pub struct Unpaired(pub Range<usize>);

impl Markers {
    /// None when `text` has neither marker. A marker in a code block does not count.
    pub fn find(self, text: &str) -> Result<Option<Block>, Unpaired> {
        let Self { start, end } = self;
        let marker = |word: &str| [start, end].into_iter().find(|it| it.eq_ignore_ascii_case(word));
        let found: Vec<_> =
            comments(text).filter_map(|(word, span)| Some((marker(word)?, span))).collect();
        match &found[..] {
            [] => Ok(None),
            [first, second, rest @ ..] if (first.0, second.0) == (start, end) => match rest {
                [] => {
                    let inside = first.1.end..second.1.start;
                    Ok(Some(Block { start_marker: first.1.clone(), inside }))
                }
                [third, ..] => Err(Unpaired(third.1.clone())),
            },
            [first, ..] => Err(Unpaired(first.1.clone())),
        }
    }

    /// The next step for a file whose markers are [`Unpaired`].
    pub fn help(self) -> String {
        format!("keep one `<!-- {} -->` and, after it, one `<!-- {} -->`", self.start, self.end)
    }
}

/// A block's template without its first and last line, which are the markers.
pub fn inside(template: &str) -> &str {
    let text = template.trim();
    text.find('\n').zip(text.rfind('\n')).map_or("", |(start, end)| &text[start..=end])
}

/// Whether a block holds its template's text. White space is ignored, since formatters wrap lines.
pub fn matches(text: &str, template: &str) -> bool {
    text.split_whitespace().eq(inside(template).split_whitespace())
}

/// Whether the devkit wrote a block. Its block names the template that it was copied from.
pub fn is_devkits(text: &str) -> bool {
    text.contains("templates/CLAUDE.common.md")
}

/// The events of `text` with their spans, read with GitHub's extensions.
pub fn markdown_events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let github = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    Parser::new_ext(text, github).into_offset_iter()
}

/// The first word and the span of each HTML comment.
fn comments(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let html = markdown_events(text)
        .filter(|(event, _)| matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)));
    html.flat_map(move |(_, mut rest)| {
        std::iter::from_fn(move || {
            let start = rest.start + text[rest.clone()].find("<!--")?;
            let (inside, _) = text[start + "<!--".len()..rest.end].split_once("-->")?;
            rest.start = start + inside.len() + "<!---->".len();
            Some((inside.split_whitespace().next().unwrap_or_default(), start..rest.start))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "<!-- BADGES:START -->\n";
    const END: &str = "<!-- badges:end (by hand) -->\n";

    #[test]
    fn a_block_is_one_pair_of_markers_outside_code() {
        let block = Block { start_marker: 0..21, inside: 21..24 };
        assert_eq!(BADGES.find(&format!("{START}x\n{END}")), Ok(Some(block)));
        assert_eq!(BADGES.find(&format!("```\n{START}{END}```\n")), Ok(None));
        assert_eq!(BADGES.find(&format!("{END}{START}")), Err(Unpaired(0..29)));
        assert_eq!(BADGES.find(&format!("{START}{END}{START}")), Err(Unpaired(52..73)));
    }

    #[test]
    fn white_space_in_a_block_is_ignored() {
        let template = format!("{START}one two\n{END}");
        assert!(matches("one\r\n  two", &template));
        assert!(!matches("one three", &template));
    }
}
