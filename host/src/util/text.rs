//! Long text cut to size, and new text in the form of a saved file.

use a0kit_text::BOM;

/// The end of `text`: at most so many bytes, in whole characters.
pub(crate) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// How most lines of a file end.
pub(crate) fn line_end(saved: &str) -> &'static str {
    match saved.matches('\n').count() {
        0 if saved.contains('\r') => "\r",
        lines if 2 * saved.matches("\r\n").count() > lines => "\r\n",
        _ => "\n",
    }
}

/// `text` with the byte order mark and the line ends of the file that it replaces.
pub(crate) fn saved_like(old: &[u8], text: &str) -> String {
    let old = String::from_utf8_lossy(old);
    let bom = old.starts_with(BOM).then_some(BOM);
    String::from_iter(bom) + &text.replace('\n', line_end(&old))
}
