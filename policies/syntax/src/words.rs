//! Finding names in text that has no grammar, such as a prompt or a command.

/// Whether `word` occurs in `text` with no letter, digit or `_` right beside it.
pub fn mentions(text: &str, word: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(is_word) && !text[start + word.len()..].starts_with(is_word)
    })
}
