//! Positions as an editor counts them: from 0, and in UTF-16 code units.

use a0kit_text::BOM;
use gen_lsp_types::{Position, Range, TextEdit};

use crate::place::Place;

/// The lines of a text, without their ends. There is always one.
pub(super) fn lines(text: &str) -> Vec<&str> {
    let mut ended: Vec<_> = text.split('\n').collect();
    let last = ended.pop();
    let ended = ended.into_iter().map(|line| line.strip_suffix('\r').unwrap_or(line));
    ended.chain(last).flat_map(|line| line.split('\r')).collect()
}

pub(super) fn width(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// The part of a line before an editor's column.
pub(super) fn before(line: &str, character: u32) -> &str {
    let mut units = 0;
    let end = line.find(|it: char| {
        units += it.len_utf16();
        units > character as usize
    });
    &line[..end.unwrap_or(line.len())]
}

/// What to underline. A place with no end means the word there, and one with no line the first line.
pub(super) fn range(lines: &[&str], place: &Place) -> Range {
    let number = (place.line.unwrap_or(1) as usize).min(lines.len()).saturating_sub(1);
    let line = lines.get(number).copied().unwrap_or_default();
    let hidden = usize::from(number == 0 && line.starts_with(BOM));
    let offset = |column: u32| {
        let index = hidden + column.saturating_sub(1) as usize;
        line.char_indices().nth(index).map_or(line.len(), |(offset, _)| offset)
    };
    let start = offset(place.column.unwrap_or(1));
    let end = match (place.column, place.end_column) {
        (_, Some(column)) => offset(column).max(start),
        (Some(_), None) => {
            line[start..].find(char::is_whitespace).map_or(line.len(), |it| start + it)
        }
        (None, None) => line.len(),
    };
    let position =
        |offset: usize| Position { line: number as u32, character: width(&line[..offset]) };
    Range { start: position(start), end: position(end) }
}

/// One edit that turns `old` into `new`, and leaves out what they start and end with alike.
pub(super) fn edit(old: &str, new: &str) -> TextEdit {
    let alike = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
    let mut head: usize = old.chars().zip(new.chars()).map_while(alike).sum();
    // No position lies between a CR and its LF.
    head -= old[..head].len() - old[..head].trim_end_matches('\r').len();
    let (old_rest, new_rest) = (old[head..].chars().rev(), new[head..].chars().rev());
    let mut tail: usize = old_rest.zip(new_rest).map_while(alike).sum();
    tail -= usize::from(old[old.len() - tail..].starts_with('\n'));
    let position = |offset: usize| {
        let lines = lines(&old[..offset]);
        Position { line: lines.len() as u32 - 1, character: lines.last().map_or(0, |it| width(it)) }
    };
    TextEdit {
        range: Range { start: position(head), end: position(old.len() - tail) },
        new_text: new[head..new.len() - tail].into(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TEXT: &str = "([ab𝄞é]|\r\n|\n){0,8}";

    fn offset(text: &str, Position { line, character }: Position) -> usize {
        let mut lines = text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line as usize).map(str::len).sum();
        start + before(lines.next().unwrap_or_default().trim_end(), character).len()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_edit_gives_the_new_text(head in TEXT, old in TEXT, new in TEXT, tail in TEXT) {
            let [mut old, new] = [old, new].map(|middle| format!("{head}{middle}{tail}"));
            let TextEdit { range, new_text } = edit(&old, &new);
            old.replace_range(offset(&old, range.start)..offset(&old, range.end), &new_text);
            prop_assert_eq!(old, new);
        }
    }
}
