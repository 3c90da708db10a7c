//! A credential, and the signs that one is made up.

use std::ops::Range;

/// A credential in a file.
pub struct Secret {
    /// Completes "… would ship to everyone".
    pub kind: &'static str,
    pub span: Range<usize>,
    /// Why it may be harmless.
    pub doubt: Option<&'static str>,
}

/// Whether made-up values are to be expected in the file.
pub fn is_example_file(inner: &str) -> bool {
    const WORDS: [&str; 12] = [
        "md", "mdx", "rst", "docs", "example", "examples", "sample", "template", "dist", "test",
        "tests", "fixtures",
    ];
    let lower = inner.to_ascii_lowercase();
    lower.split(['/', '.', '_', '-']).any(|word| WORDS.contains(&word))
}

/// Whether `value` only shows where a credential would go.
pub fn is_placeholder(value: &str) -> bool {
    const MARKS: [&str; 16] = [
        "example",
        "your",
        "placeholder",
        "dummy",
        "fake",
        "sample",
        "redacted",
        "change",
        "replace",
        "insert",
        "_here",
        "-here",
        "xxxxx",
        "*****",
        "...",
        "00000000",
    ];
    let lower = value.to_ascii_lowercase();
    MARKS.iter().any(|mark| lower.contains(mark))
}
