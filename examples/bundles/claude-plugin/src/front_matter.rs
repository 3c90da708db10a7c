//! A Markdown file with YAML between two `---` lines.

use std::ops::Range;

use a0kit_sdk::{Outcome, Repo};
use saphyr_parser::{Event, Parser};

pub struct Document {
    pub text: String,
    header: Range<usize>,
}

impl Document {
    pub fn read(repo: &Repo, path: &str) -> Outcome<Self> {
        let text = repo.text(path)?;
        let length = text.strip_prefix("---").and_then(|rest| rest.find("\n---"));
        Ok(Self { header: length.map_or(0..0, |length| 3..3 + length), text })
    }

    /// The offset of what follows the front matter.
    pub fn body(&self) -> usize {
        self.header.end
    }

    /// The items of a list or of a string with commas, with their places. None without the key.
    ///
    /// Only the key's own lines are parsed: Claude Code forgives a description that is not YAML.
    pub fn list(&self, key: &str) -> Option<Vec<(String, Range<usize>)>> {
        let header = &self.text[..self.header.end];
        let start = header.find(&format!("\n{key}:"))? + 1;
        let mut lines = header[start..].split_inclusive('\n');
        let first = lines.next()?;
        let continued = lines.take_while(|line| line.starts_with([' ', '\t', '-', '#', ']', '\n']));
        let block: String = [first].into_iter().chain(continued).collect();
        let scalars =
            Parser::new_from_str(&block).map_while(Result::ok).filter_map(|it| match it {
                (Event::Scalar(text, ..), _) => Some(text),
                _ => None,
            });
        let values = scalars.skip(1).collect::<Vec<_>>().join(",");
        let mut searched = key.len();
        let items = values.split(',').map(str::trim).filter(|&item| !["", "~"].contains(&item));
        let placed = items.map(|item| {
            let at = block[searched..].find(item).map(|at| searched + at);
            searched = at.map_or(searched, |at| at + item.len());
            (item.to_owned(), at.map_or(start..start, |at| start + at..start + searched))
        });
        Some(placed.collect())
    }
}
