//! Finding names in text that has no grammar, such as a prompt or a command.

/// Whether `word` occurs in `text` with no letter, digit or `_` right beside it.
pub fn mentions(text: &str, word: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(is_word) && !text[start + word.len()..].starts_with(is_word)
    })
}

/// Whether two plugin names differ only as an author's slips do: by punctuation, by an affix
/// such as `a0_`, or by a letter or two.
pub fn are_alike(left: &str, right: &str) -> bool {
    let core = |name: &str| -> String {
        let name = name.to_lowercase();
        let words = name.split(['_', '-']);
        words.filter(|word| !matches!(*word, "a0" | "agent" | "zero" | "plugin")).collect()
    };
    syntax::nearest(&core(left), [core(right).as_str()]).is_some()
}
