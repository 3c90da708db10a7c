//! A text file that is being edited. What an edit does not touch stays byte for byte.

use std::ops::Range;

use a0kit_text::BOM;

use crate::error::{Error, Result};
use crate::place::Source;
use crate::util::text::line_end;

#[derive(Clone, Debug)]
pub(super) struct Draft {
    /// With every link resolved.
    pub path: String,
    /// What is on the disk, if anything is.
    saved: Option<String>,
    /// Without the byte order mark, and with the line ends that it was saved with.
    text: String,
}

impl Draft {
    pub(super) fn new(path: String, bytes: Option<Vec<u8>>) -> Result<Self> {
        if let Some(Err(bad)) = bytes.clone().map(a0kit_text::decode) {
            return Err(Error::not_utf8(&path, bad));
        }
        let saved = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        let text = saved.as_deref().unwrap_or_default();
        let text = text.strip_prefix(BOM).unwrap_or(text).to_owned();
        Ok(Self { path, saved, text })
    }

    /// Whether it is on the disk, or will be.
    pub(super) fn exists(&self) -> bool {
        self.saved.is_some() || !self.text.is_empty()
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn before(&self) -> Option<&str> {
        self.saved.as_deref()
    }

    pub(super) fn after(&self) -> String {
        let bom = self.saved.iter().flat_map(|saved| saved.chars().next()).filter(|&c| c == BOM);
        bom.chain(self.text.chars()).collect()
    }

    /// Each line with its offset, and without its end.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text.split_inclusive('\n').scan(0, |next, line| {
            let start = std::mem::replace(next, *next + line.len());
            Some((start, line.trim_end_matches(['\r', '\n'])))
        })
    }

    /// The new lines end as most lines of the file do.
    pub(super) fn splice(&mut self, range: Range<usize>, new: &str) {
        self.text.replace_range(range, &new.replace('\n', line_end(&self.text)));
    }

    pub(super) fn overwrite(&mut self, new: &str) {
        self.splice(0..self.text.len(), new);
    }

    /// Adds whole lines at the end.
    pub(super) fn append(&mut self, lines: &str) {
        let end = self.text.len();
        let gap = if end == 0 || self.text.ends_with('\n') { "" } else { "\n" };
        self.splice(end..end, &format!("{gap}{lines}"));
    }

    /// Inserts whole lines between two others, with a blank line on each side that has text.
    pub(super) fn insert_paragraph(&mut self, at: usize, lines: &str) {
        let (head, tail) = self.text.split_at(at);
        let breaks = head[head.trim_end().len()..].matches('\n').count();
        let before = if head.trim().is_empty() { "" } else { &"\n\n"[breaks.min(2)..] };
        let after =
            if tail.lines().next().is_none_or(|it| it.trim().is_empty()) { "" } else { "\n" };
        self.splice(at..at, &format!("{before}{lines}{after}"));
    }

    /// An error that points into the file.
    pub(super) fn error(&self, range: Range<usize>, message: impl Into<String>) -> Error {
        Error::usage(message).at(Source::new(&self.path, self.text.replace('\r', " ")).span(range))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn with_paragraph(saved: String, line: usize) -> String {
        let mut draft = Draft::new("f".into(), Some(saved.into_bytes())).unwrap();
        let at = draft.lines().nth(line).map_or(draft.text().len(), |(start, _)| start);
        draft.insert_paragraph(at, "X\nY\n");
        draft.after()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_edit_means_the_same_in_a_windows_file(text in "[aé\n ]{0,9}\n[aé\n]{0,9}", line in 0..6usize) {
            let windows = |text: &str| format!("{BOM}{}", text.replace('\n', "\r\n"));
            let edited = with_paragraph(text.clone(), line);
            prop_assert_eq!(with_paragraph(windows(&text), line), windows(&edited));
            prop_assert_eq!(edited.replace(['X', 'Y', '\n'], ""), text.replace('\n', ""));
        }
    }
}
