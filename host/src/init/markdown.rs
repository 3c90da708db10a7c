//! Managed blocks in an author's Markdown. A marker or a heading in a code block is none.

use std::ops::Range;

use a0kit_templates::block::{Markers, Unpaired, markdown_events};
use pulldown_cmark::{Event, HeadingLevel, Tag};

use super::draft::Draft;
use crate::error::Result;

/// What stands between the markers. None when the file has neither.
pub(super) fn find_block(file: &Draft, markers: Markers) -> Result<Option<Range<usize>>> {
    let found = markers.find(file.text()).map_err(|Unpaired(span)| {
        let message = format!("the markers in `{}` do not make one pair", file.path);
        file.error(span, message).help(markers.help())
    })?;
    Ok(found.map(|block| block.inside))
}

/// Inserts a block with its markers, unless the next run could not find it again.
pub(super) fn insert_block(
    file: &mut Draft,
    markers: Markers,
    at: usize,
    block: &str,
) -> Result<()> {
    let unchanged = file.clone();
    file.insert_paragraph(at, block);
    if matches!(markers.find(file.text()), Ok(Some(_))) {
        return Ok(());
    }
    let last = unchanged.text()[..at].trim_end().len();
    let message = format!("`{}` has a code block or a comment that never ends", file.path);
    Err(unchanged.error(last..last, message).help("close it"))
}

/// Where the lines after the title begin; without a title, those after any front matter.
pub(super) fn under_title(text: &str) -> usize {
    let line_end = |span: Range<usize>| {
        let end = span.start + text[span].trim_end().len();
        text[end..].find('\n').map_or(text.len(), |found| end + found + 1)
    };
    let (mut top, mut nested_until) = (0, 0);
    for (event, span) in markdown_events(text) {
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
            let block = "<!-- x:start -->\nnew\n<!-- x:end -->\n";
            if insert_block(&mut file, MARKERS, at, block).is_ok() {
                let inside = find_block(&file, MARKERS).unwrap().unwrap();
                prop_assert_eq!(file.text()[inside].trim(), "new");
                prop_assert!(file.text().starts_with(&text[..at]));
                prop_assert!(file.text().ends_with(&text[at..]));
            }
        }
    }
}
