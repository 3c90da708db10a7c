//! One line of a feature file, and what can be read from it alone.

use std::ops::Range;

use crate::ast::{Error, Row, Text};

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: u32,
    /// Without its line end.
    pub raw: &'a str,
    /// Without its indentation either.
    pub text: &'a str,
    /// The byte offset of `raw` in the file.
    pub start: usize,
}

pub(crate) fn lines(file: &str) -> impl Iterator<Item = Line<'_>> {
    file.split_inclusive('\n').zip(1..).scan(0, |next, (whole, number)| {
        let start = std::mem::replace(next, *next + whole.len());
        let raw = whole.trim_end_matches(['\n', '\r']);
        Some(Line { number, raw, text: raw.trim_start(), start })
    })
}

impl<'a> Line<'a> {
    /// The indentation, in characters.
    pub fn indent(self) -> usize {
        self.raw.chars().take_while(|c| c.is_whitespace()).count()
    }

    /// A range of `text`, without the white space around it.
    pub fn piece(self, range: Range<usize>) -> Text {
        let piece = self.text[range.clone()].trim_start();
        let start = self.start + self.raw.len() - self.text.len() + range.end - piece.len();
        let text = piece.trim_end().to_owned();
        Text { line: self.number, span: start..start + text.len(), text }
    }

    pub fn rest(self, from: usize) -> Text {
        self.piece(from..self.text.len())
    }

    pub fn error(self, message: impl Into<String>, help: &'static str) -> Error {
        let column = u32::try_from(self.indent() + 1).unwrap_or(u32::MAX);
        let offset = self.rest(0).span.start;
        Error { line: self.number, column, offset, message: message.into(), help }
    }

    /// The code in `# language: fr`.
    pub fn language(self) -> Option<&'a str> {
        let rest = self.text.strip_prefix('#')?.trim_start().strip_prefix("language")?;
        let code = rest.trim_start().strip_prefix(':')?.trim();
        let in_code = |c: char| c.is_ascii_alphabetic() || c == '-' || c == '_';
        (!code.is_empty() && code.chars().all(in_code)).then_some(code)
    }

    /// The tags of a line that starts with `@`, and the comment after them.
    pub fn tags(self) -> Result<(Vec<Text>, Option<Text>), Error> {
        let mut hashes = self.text.match_indices('#').map(|(at, _)| at);
        let comment = hashes.find(|&at| self.text[..at].ends_with(char::is_whitespace));
        let end = comment.unwrap_or(self.text.len());
        let starts: Vec<_> = self.text[..end].match_indices('@').map(|(at, _)| at).collect();
        let ends = starts.iter().skip(1).copied().chain([end]);
        let mut tags: Vec<_> =
            starts.iter().zip(ends).map(|(&start, end)| self.piece(start..end)).collect();
        tags.retain(|tag| tag.text != "@");
        if tags.iter().any(|tag| tag.text.contains(char::is_whitespace)) {
            let help = "write the tag as one word, and its reason in a `#` comment beside it";
            return Err(self.error("a tag may not hold white space", help));
        }
        Ok((tags, comment.map(|at| self.rest(at))))
    }

    /// The cells of a line that starts with `|`. What follows the last `|` is ignored.
    pub fn row(self) -> Row {
        let (mut cells, mut start) = (Vec::new(), 1);
        let mut characters = self.text.char_indices().skip(1);
        while let Some((at, character)) = characters.next() {
            if character == '\\' {
                characters.next();
            } else if character == '|' {
                let cell = self.piece(start..at);
                cells.push(Text { text: unescaped(&cell.text), ..cell });
                start = at + 1;
            }
        }
        Row { line: self.number, cells }
    }

    /// The delimiter, if the line opens a doc string.
    pub fn fence(self) -> Option<&'static str> {
        ["\"\"\"", "```"].into_iter().find(|fence| self.text.starts_with(fence))
    }

    /// The line as content of a doc string whose `fence` stands at `indent`.
    pub fn content(self, fence: &str, indent: usize) -> String {
        let content: String = self.raw.chars().skip(indent.min(self.indent())).collect();
        let escaped_fence: String = fence.chars().flat_map(|c| ['\\', c]).collect();
        content.replace(&escaped_fence, fence)
    }
}

fn unescaped(cell: &str) -> String {
    let (mut text, mut characters) = (String::new(), cell.chars().peekable());
    while let Some(character) = characters.next() {
        let escaped =
            characters.next_if(|next| character == '\\' && matches!(next, 'n' | '|' | '\\'));
        text.push(if escaped == Some('n') { '\n' } else { escaped.unwrap_or(character) });
    }
    text
}
