//! Output as a snapshot keeps it. `INSTA_UPDATE=always` writes the snapshots again.

use regex::Regex;

use super::Output;

/// What differs between runs, or with each release of a0kit or its rules.
const VARIABLE: [(&str, &str); 6] = [
    (r"(/[\w.-]+)+/a0kit-test-\w+", "TEMP"),
    (r"sha256:[0-9a-f]+", "DIGEST"),
    (r"(builtin|a0kit|against A0) \d+(\.\d+)+", "$1 X"),
    (r"(a0kit-stand-in):\w+", "$1"),
    (r"\b\d+\.\d ?s\b", "TIME"),
    // Only the built-in bundle has that many.
    (r"\d{2,} rules: .*", "N rules"),
];

pub fn normalise(text: &str) -> String {
    VARIABLE.iter().fold(text.into(), |text, (pattern, replacement)| {
        Regex::new(pattern).unwrap().replace_all(&text, *replacement).into()
    })
}

/// Both streams of each command, normalised, with a line between commands.
pub fn transcript(outputs: impl IntoIterator<Item = Output>) -> String {
    let texts = outputs.into_iter().map(|output| output.stdout + &output.stderr);
    normalise(&Vec::from_iter(texts).join("--------\n"))
}
