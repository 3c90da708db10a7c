//! Secrets in text that comes piece by piece.

/// How much of `text` can be masked without seeing more: whole lines, and no half of a private key.
pub(crate) fn maskable_end(text: &str) -> usize {
    let whole_lines = |text: &str| text.rfind('\n').map_or(0, |at| at + 1);
    let lines = &text[..whole_lines(text)];
    match lines.rfind("-----BEGIN").filter(|&at| !lines[at..].contains("-----END")) {
        Some(key) => whole_lines(&lines[..key]),
        None => lines.len(),
    }
}
