//! Long text, cut to size.

/// The end of `text`: at most so many bytes, in whole characters.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}
