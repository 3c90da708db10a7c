//! Generated blocks in an author's Markdown. A marker or a heading in a code block is none.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use super::draft::Draft;
use crate::error::Result;

/// The first words of the two comments around a block.
#[derive(Clone, Copy)]
pub struct Markers {
    pub start: &'static str,
    pub end: &'static str,
}

impl Markers {
    /// What stands between them. None when the file has neither.
    pub fn find(self, file: &Draft) -> Result<Option<Range<usize>>> {
        let Self { start, end } = self;
        let found: Vec<_> = comments(file.text())
            .filter_map(|(word, span)| {
                Some(([start, end].into_iter().find(|it| it.eq_ignore_ascii_case(word))?, span))
            })
            .collect();
        let culprit = match &found[..] {
            [] => return Ok(None),
            [first, second, rest @ ..] if (first.0, second.0) == (start, end) => match rest {
                [] => return Ok(Some(first.1.end..second.1.start)),
                [third, ..] => third,
            },
            [first, ..] => first,
        };
        let message = format!("the markers in `{}` do not make one pair", file.path);
        Err(file
            .fault(culprit.1.clone(), message)
            .help(format!("keep one `<!-- {start} -->` and, after it, one `<!-- {end} -->`")))
    }

    /// Inserts a block with its markers, unless the next run could not find it again.
    pub fn insert(self, file: &mut Draft, at: usize, block: &str) -> Result<()> {
        let unchanged = file.clone();
        file.insert_paragraph(at, block);
        if matches!(self.find(file), Ok(Some(_))) {
            return Ok(());
        }
        let last = unchanged.text()[..at].trim_end().len();
        let message = format!("`{}` has a code block or a comment that never ends", file.path);
        Err(unchanged.fault(last..last, message).help("close it"))
    }
}

/// Where the lines after the title begin; without a title, those after any front matter.
pub fn under_title(text: &str) -> usize {
    let line_end = |span: Range<usize>| {
        let end = span.start + text[span].trim_end().len();
        text[end..].find('\n').map_or(text.len(), |found| end + found + 1)
    };
    let (mut top, mut nested_until) = (0, 0);
    for (event, span) in events(text) {
        let Event::Start(tag) = event else { continue };
        if span.start < nested_until {
            continue;
        }
        nested_until = span.end;
        match tag {
            Tag::MetadataBlock(_) => top = line_end(span),
            Tag::Heading { level: HeadingLevel::H1, .. } => return line_end(span),
            Tag::Heading { .. } => break,
            Tag::HtmlBlock if text[span.clone()].to_ascii_lowercase().contains("</h1>") => {
                return line_end(span);
            }
            _ => {}
        }
    }
    top
}

fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let github = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    Parser::new_ext(text, github).into_offset_iter()
}

/// The first word and the span of each HTML comment.
fn comments(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let html = events(text)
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
    use proptest::prelude::*;

    use super::*;

    const MARKERS: Markers = Markers { start: "x:start", end: "x:end" };
    const PIECES: [&str; 14] = [
        "# é\n",
        "Title\n===\n",
        "## b\n",
        "```\n",
        "<!--",
        "-->",
        "<h1>t</h1>\n",
        "> ",
        "- ",
        "\n",
        "---\n",
        "words",
        "\r\n",
        "    ",
    ];

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_inserted_block_is_found_again_or_refused(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..9),
        ) {
            let text = pieces.concat();
            let mut file = Draft::new("f".into(), Some(text.clone().into_bytes())).unwrap();
            let at = under_title(&text);
            if MARKERS.insert(&mut file, at, "<!-- x:start -->\nnew\n<!-- x:end -->\n").is_ok() {
                let inside = MARKERS.find(&file).unwrap().unwrap();
                prop_assert_eq!(file.text()[inside].trim(), "new");
                prop_assert!(file.text().starts_with(&text[..at]));
                prop_assert!(file.text().ends_with(&text[at..]));
            }
        }
    }
}
