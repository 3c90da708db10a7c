//! The text under the parser: its offsets, and the characters that PyYAML refuses.

use std::ops::Range;

use saphyr_parser::{Event, Marker, ScalarStyle, ScanError, Span};

use super::Error;

/// What ends a line in YAML 1.1.
const BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
/// Added to a line that YAML 1.2 finds indented too little.
const PADDING: usize = 32;

/// A text as the parser gets it, and the way back from the parser's places to byte offsets.
pub(super) struct Source<'a> {
    text: &'a str,
    /// The byte offset of each character, and of the end.
    characters: Vec<usize>,
    lines: Vec<Line>,
}

struct Line {
    /// Indices in `characters` of what the parser gets to see of it.
    visible: Range<usize>,
    padding: usize,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut characters, mut lines, mut start) = (Vec::new(), Vec::new(), 0);
        for (offset, c) in text.char_indices() {
            characters.push(offset);
            if BREAKS.contains(&c) {
                if !(c == '\n' && text[..offset].ends_with('\r')) {
                    lines.push(Line { visible: start..characters.len() - 1, padding: 0 });
                }
                start = characters.len();
            }
        }
        lines.push(Line { visible: start..characters.len(), padding: 0 });
        characters.push(text.len());
        Self { text, characters, lines }
    }

    /// What to hand to the parser.
    pub fn adapted(&self) -> String {
        let mut adapted = String::with_capacity(self.text.len() + 1);
        for Line { visible, padding } in &self.lines {
            adapted.extend(std::iter::repeat_n(' ', *padding));
            adapted += &self.text[self.characters[visible.start]..self.characters[visible.end]];
            adapted.push('\n');
        }
        adapted.pop();
        adapted
    }

    /// Adapts the text if `fault` is one to YAML 1.2 alone. PyYAML ignores indentation inside
    /// quotes and brackets, and takes a comment right after them.
    pub fn tolerate(&mut self, fault: &ScanError) -> bool {
        let (line, offset) = (fault.marker().line(), self.offset(*fault.marker()));
        let lines = match fault.info() {
            "invalid indentation" | "invalid indentation in flow construct" => line - 1..line,
            "invalid indentation in quoted scalar" => {
                let Some(end) = self.quote_end(offset) else { return false };
                line..self.lines.partition_point(|line| self.characters[line.visible.start] < end)
            }
            "comments must be separated from other tokens by whitespace" => {
                let comment = self.characters.partition_point(|&at| at < offset);
                let line =
                    self.lines.get_mut(line - 1).filter(|line| line.visible.contains(&comment));
                return line.map(|line| line.visible.end = comment).is_some();
            }
            _ => return false,
        };
        let lines = self.lines.get_mut(lines).unwrap_or_default();
        lines.iter_mut().for_each(|line| line.padding += PADDING);
        !lines.is_empty()
    }

    pub fn offset(&self, marker: Marker) -> usize {
        let line = self.lines.get(marker.line().saturating_sub(1));
        let index = line.map(|line| line.visible.start + marker.col().saturating_sub(line.padding));
        index.and_then(|index| self.characters.get(index)).copied().unwrap_or(self.text.len())
    }

    /// Where `event` is written. The parser's own spans of quotes and brackets take in a comment.
    pub fn range(&self, event: &Event, span: Span) -> Range<usize> {
        let start = self.offset(span.start);
        let end = self.offset(span.end).max(start);
        match event {
            Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) => {
                start..self.quote_end(start).unwrap_or(end)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                start..start + usize::from(self.text[start..end].starts_with([']', '}']))
            }
            _ => start..end,
        }
    }

    /// The end of the quoted scalar at `start`.
    fn quote_end(&self, start: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let (quote, mut at) = (*bytes.get(start)?, start + 1);
        loop {
            match (quote, bytes.get(at..)?) {
                (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
                (_, [byte, ..]) if *byte == quote => return Some(at + 1),
                _ => at += 1,
            }
        }
    }
}

pub(super) fn refuse_control_characters(text: &str) -> Result<(), Error> {
    let refused = |c: char| {
        c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')
            || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    match text.char_indices().find(|&(_, c)| refused(c)) {
        Some((offset, c)) => Err(Error {
            offset,
            message: format!("it holds the control character U+{:04X}", u32::from(c)),
            help: "delete the character",
        }),
        None => Ok(()),
    }
}

/// PyYAML takes a tab only in a comment or in one of the `verbatim` (quoted or block) scalars.
pub(super) fn refuse_tabs(text: &str, verbatim: &[Range<usize>]) -> Result<(), Error> {
    let mut verbatim = verbatim.iter().peekable();
    let (mut in_comment, mut previous) = (false, b'\n');
    for (offset, byte) in text.bytes().enumerate() {
        while verbatim.next_if(|range| range.end <= offset).is_some() {}
        match byte {
            b'\n' | b'\r' => in_comment = false,
            _ if verbatim.peek().is_some_and(|range| range.contains(&offset)) => {}
            b'#' if previous.is_ascii_whitespace() => in_comment = true,
            b'\t' if !in_comment => {
                let message = "a tab stands outside quotes".into();
                return Err(Error { offset, message, help: "use spaces" });
            }
            _ => {}
        }
        previous = byte;
    }
    Ok(())
}
