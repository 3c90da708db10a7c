//! Secrets in text that comes piece by piece.

/// No private key is longer, so a mere mention of one holds no more back.
const KEY_LINES: usize = 120;

/// How much of `text` can be masked without seeing more: whole lines, and no half of a private key.
pub(crate) fn maskable_end(text: &str) -> usize {
    let whole_lines = |text: &str| text.rfind('\n').map_or(0, |at| at + 1);
    let lines = &text[..whole_lines(text)];
    let is_open = |key: &str| !key.contains("-----END") && key.lines().count() < KEY_LINES;
    match lines.rfind("-----BEGIN").filter(|&at| is_open(&lines[at..])) {
        Some(key) => whole_lines(&lines[..key]),
        None => lines.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::maskable_end;

    #[test]
    fn half_a_line_and_half_a_key_wait() {
        assert_eq!(maskable_end("one\ntw"), 4);
        let half = "one\nkey: -----BEGIN PRIVATE KEY-----\nabc\n";
        assert_eq!(maskable_end(half), 4);
        for rest in ["-----END PRIVATE KEY-----\n".into(), "no key\n".repeat(200)] {
            assert_eq!(maskable_end(&format!("{half}{rest}")), half.len() + rest.len());
        }
    }
}
