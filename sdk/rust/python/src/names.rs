//! Identifiers and dotted names.

/// Whether `word` is an ASCII identifier.
pub fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The first part of a dotted name, and the rest.
pub fn split_root(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or((path, ""))
}

/// Joins two dotted names, either of which may be empty.
pub fn join(left: &str, right: &str) -> String {
    let dot = if left.is_empty() || right.is_empty() { "" } else { "." };
    [left, dot, right].concat()
}
