//! The HTML that READMEs mix into their Markdown: links, images and headings.

use std::ops::Range;

use super::reader::Reader;

impl Reader {
    /// Reads a piece of HTML that stands at `offset` in the file.
    pub(super) fn html(&mut self, html: &str, offset: usize) {
        let mut at = 0;
        while let Some(start) = html[at..].find('<').map(|found| at + found) {
            self.prose += &html[at..start];
            let rest = &html[start..];
            let (opener, closer) =
                if rest.starts_with("<!--") { ("<!--", "-->") } else { ("<", ">") };
            let Some((inside, _)) = rest[opener.len()..].split_once(closer) else { return };
            at = start + opener.len() + inside.len() + closer.len();
            let span = offset + start..offset + at;
            if opener == "<" {
                self.tag(inside, span);
            }
        }
        self.prose += &html[at..];
    }

    fn tag(&mut self, inside: &str, span: Range<usize>) {
        let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
        match name.to_ascii_lowercase().as_bytes() {
            b"a" => {
                if let Some(target) = attribute(attributes, "href") {
                    self.link(target, span, false);
                    self.open_links += 1;
                }
            }
            b"/a" => self.open_links = self.open_links.saturating_sub(1),
            b"img" | b"video" | b"source" => {
                if let Some(target) = attribute(attributes, "src") {
                    self.link(target, span, true);
                }
            }
            [b'h', level @ b'1'..=b'6'] => {
                self.prose.clear();
                self.html_heading = Some((usize::from(level - b'0'), span.start));
            }
            [b'/', b'h', b'1'..=b'6'] => {
                if let Some((level, start)) = self.html_heading.take() {
                    self.heading(level, start..span.end);
                }
            }
            _ => {}
        }
    }
}

fn attribute<'a>(mut attributes: &'a str, wanted: &str) -> Option<&'a str> {
    loop {
        let (names, rest) = attributes.split_once('=')?;
        let rest = rest.trim_start();
        let (value, rest) = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split_once(quote)?,
            _ => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        if names.split_whitespace().next_back()?.eq_ignore_ascii_case(wanted) {
            return Some(value.trim());
        }
        attributes = rest;
    }
}
