//! Finds the long words of a file, which are few, without looking at most of its bytes.

use std::iter;
use std::ops::Range;

/// Each run of at least `shortest` bytes that are all `in_word`. Searching backwards from where
/// such a run would have to reach passes over most of the text.
pub(super) fn long_words(
    bytes: &[u8],
    shortest: usize,
    in_word: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    iter::from_fn(move || {
        while let Some(gap) = bytes.get(at..at + shortest)?.iter().rposition(|&it| !in_word(it)) {
            at += gap + 1;
        }
        let start = at;
        at += bytes[start..].iter().take_while(|&&it| in_word(it)).count();
        Some(start..at)
    })
}
