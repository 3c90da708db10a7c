//! Telling a definition, or a claim of coverage, from a passing mention in Markdown.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::id::{Mention, mentions};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Heading,
    Item,
    Row,
    Code,
    Prose,
}

/// A line that mentions a behaviour.
struct Line<'a> {
    text: &'a str,
    place: Place,
    mentions: Vec<Mention>,
    /// What stands before the first of them.
    before: &'a str,
}

impl Line<'_> {
    fn starts_with_id(&self) -> bool {
        !self.before.contains(|c: char| c.is_alphabetic() || c == '(')
    }

    fn says(&self, phrases: &[&str]) -> bool {
        let text = self.text.to_lowercase();
        phrases.iter().any(|phrase| text.contains(phrase))
    }
}

/// An id defines its behaviour in a heading, or where it opens a line.
pub fn definitions(markdown: &str) -> Vec<Mention> {
    const WITHDRAWN: [&str; 8] = [
        "was withdrawn",
        "is withdrawn",
        "(withdrawn",
        "— withdrawn",
        ": withdrawn",
        "(retired",
        "(removed)",
        "~~",
    ];
    let defines = |line: &Line| {
        let is_placed =
            line.place == Place::Heading || line.place != Place::Code && line.starts_with_id();
        is_placed && !line.says(&WITHDRAWN)
    };
    let (mut definitions, mut seen, mut in_index) = (Vec::new(), BTreeSet::new(), false);
    for Line { place, mut mentions, .. } in lines(markdown).into_iter().filter(defines) {
        let mention = mentions.swap_remove(0);
        // A table that repeats what is defined above it is an index, which may split one in parts.
        in_index = place == Place::Row && (in_index || seen.contains(&mention.first));
        let is_indexed_part = in_index && mention.first.part.is_some();
        if mention.first == mention.last && !is_indexed_part && seen.insert(mention.first) {
            definitions.push(mention);
        }
    }
    definitions
}

/// What the trace document covers or tracks as skipped.
pub fn traces(markdown: &str) -> Vec<Mention> {
    const CLAIMS: [&str; 8] = ["scenario", "cover", "trace", "skip", "#", "@", "→", "->"];
    const DENIALS: [&str; 8] = [
        "nobody",
        "not covered",
        "uncovered",
        "not tested",
        "untested",
        "no test",
        "no scenario",
        "not yet",
    ];
    let traces = |line: &Line| {
        let is_title = line.before.contains("Scenario") && line.before.contains(':');
        let is_denied = line.says(&DENIALS) || line.text.contains("TODO");
        let is_claim = line.place != Place::Prose || line.starts_with_id() || line.says(&CLAIMS);
        is_title || line.says(&["skip"]) || is_claim && !is_denied
    };
    lines(markdown).into_iter().filter(traces).flat_map(|line| line.mentions).collect()
}

fn lines(markdown: &str) -> Vec<Line<'_>> {
    // A line belongs to the last block that starts in or before it.
    let (mut blocks, mut open_items) = (Vec::new(), 0);
    for (event, span) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let place = match event {
            Event::Start(Tag::Heading { .. }) => Place::Heading,
            Event::Start(Tag::CodeBlock(_)) => Place::Code,
            Event::Start(Tag::Table(_)) => Place::Row,
            Event::Start(Tag::Item) => {
                open_items += 1;
                Place::Item
            }
            Event::End(TagEnd::Item) => {
                open_items -= 1;
                continue;
            }
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) if open_items > 0 => Place::Item,
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) => Place::Prose,
            _ => continue,
        };
        blocks.push((span.start, place));
    }
    let (mut lines, mut end) = (Vec::new(), 0);
    for text in markdown.split_inclusive('\n') {
        let start = end;
        end += text.len();
        let mentions = mentions(text, start);
        let Some(first) = mentions.first() else { continue };
        let block = blocks[..blocks.partition_point(|&(at, _)| at < end)].last();
        let (place, before) =
            (block.map_or(Place::Prose, |&(_, place)| place), &markdown[start..first.span.start]);
        lines.push(Line { text, place, mentions, before });
    }
    lines
}
