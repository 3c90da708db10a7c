//! Places in a text file.

use std::fmt;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many characters of a long line an excerpt keeps on each side of the place.
const EXCERPT_RADIUS: usize = 160;

/// Where something is. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Place {
    /// Relative to the repository, or absolute inside the container.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The column after the last character meant, on the same line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
}

/// The source line of a place, or the part of a long one around it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    pub text: String,
    /// The column at which `text` starts.
    pub column: u32,
}

impl Place {
    pub fn file(path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }

    /// A position whose source is not at hand.
    pub fn position(path: impl Into<String>, line: u32, column: u32) -> Self {
        Self { line: Some(line.max(1)), column: Some(column.max(1)), ..Self::file(path) }
    }
}

/// `path:line:column`, as far as they are known.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.path.as_deref().unwrap_or_default())?;
        [self.line, self.column].iter().flatten().try_for_each(|number| write!(f, ":{number}"))
    }
}

fn count(items: impl Iterator) -> u32 {
    u32::try_from(items.count()).unwrap_or(u32::MAX - 1)
}

/// A decoded file that can name places in itself.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    path: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub(crate) fn new(path: impl Into<String>, text: String) -> Self {
        let after_breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(0).chain(after_breaks).collect();
        Self { path: path.into(), text, line_starts }
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The place of a range of bytes, as far as it lies on its first line.
    pub(crate) fn span(&self, range: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.floor_char_boundary(range.end).max(start);
        let line = self.line_starts.partition_point(|&line_start| line_start <= start);
        let column = count(self.text[self.line_starts[line - 1]..start].chars()) + 1;
        let width = count(self.text[start..end].chars().take_while(|&c| c != '\n'));
        Place { end_column: (width > 0).then(|| column + width), ..self.at(line as u32, column) }
    }

    pub(crate) fn at(&self, line: u32, column: u32) -> Place {
        let excerpt = self.line_starts.get(line.max(1) as usize - 1).map(|&start| {
            let skipped = (column as usize).saturating_sub(1 + EXCERPT_RADIUS);
            let characters = self.text[start..].chars().take_while(|&c| c != '\n');
            let text = characters.skip(skipped).take(2 * EXCERPT_RADIUS).collect();
            Excerpt { text, column: skipped as u32 + 1 }
        });
        Place { excerpt, ..Place::position(&self.path, line, column) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_excerpt_holds_the_character_meant(
            text in "([aé𝄞]{0,400}\n){0,3}", start in 0..2000usize, end in 0..2000usize,
        ) {
            let place = Source::new("f", text.clone()).span(start..end);
            let excerpt = place.excerpt.unwrap();
            let shown = excerpt.text.chars().nth((place.column.unwrap() - excerpt.column) as usize);
            let meant = text[text.floor_char_boundary(start)..].chars().next();
            prop_assert_eq!(shown, meant.filter(|&c| c != '\n'));
        }
    }
}
