//! Telling a typo in a plugin's own name from the name of another plugin.

/// Whether two plugin names differ only as an author's typos do: by punctuation, by an affix
/// such as `a0_`, or by a letter or two.
pub fn are_similar(left: &str, right: &str) -> bool {
    a0kit_text::nearest(&core(left), [core(right).as_str()]).is_some()
}

/// Whether they differ only by punctuation, letter case or such an affix. One letter may well
/// tell two plugins apart, as in `email` and `gmail`.
pub fn are_same_words(left: &str, right: &str) -> bool {
    core(left) == core(right)
}

fn core(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(['_', '-']);
    words.filter(|word| !matches!(*word, "a0" | "agent" | "zero" | "plugin")).collect()
}
