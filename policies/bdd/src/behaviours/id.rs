//! Ids such as `BEH-2`, `BEH-2a`, `BEH-1..3` and `BEH-5/6/7`.

use std::fmt;
use std::ops::Range;

const PREFIX: &str = "BEH-";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub number: u32,
    /// The letter of one part of a behaviour.
    pub part: Option<char>,
}

/// An id, or a range of them, in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub first: Id,
    pub last: Id,
    pub span: Range<usize>,
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{PREFIX}{}{}", self.number, String::from_iter(self.part))
    }
}

impl Mention {
    /// Citing a part cites its behaviour. Citing a behaviour does not cite its defined parts.
    pub fn covers(&self, id: Id) -> bool {
        match id.part {
            None => (self.first.number..=self.last.number).contains(&id.number),
            Some(_) => (self.first..=self.last).contains(&id),
        }
    }
}

/// All that `text`, which stands at `offset` in its file, mentions.
pub fn mentions(text: &str, offset: usize) -> Vec<Mention> {
    let (upper, mut mentions, mut read) = (text.to_ascii_uppercase(), Vec::new(), 0);
    for (mut start, _) in upper.match_indices(PREFIX) {
        if start < read || upper[..start].ends_with(|c: char| c.is_ascii_alphanumeric()) {
            continue;
        }
        let mut next = id(&upper[start..]);
        while let Some((first, rest)) = next {
            let range =
                ["...", "..", "…", "–"].iter().find_map(|dots| id(rest.strip_prefix(dots)?));
            let (last, rest) = range.filter(|(last, _)| *last > first).unwrap_or((first, rest));
            read = upper.len() - rest.len();
            mentions.push(Mention { first, last, span: offset + start..offset + read });
            (start, next) = (read + 1, rest.strip_prefix('/').and_then(id));
        }
    }
    mentions
}

/// Reads an id, whose prefix may be left out, from text in capitals.
fn id(text: &str) -> Option<(Id, &str)> {
    let text = text.strip_prefix(PREFIX).unwrap_or(text);
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len()));
    let part = word.chars().next_back().filter(char::is_ascii_alphabetic);
    let number = word[..word.len() - usize::from(part.is_some())].parse().ok()?;
    Some((Id { number, part: part.map(|letter| letter.to_ascii_lowercase()) }, rest))
}
