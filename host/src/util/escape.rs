//! Keeps text from a plugin or a guest from being obeyed by a terminal or a CI runner.

/// Runners of GitHub and Azure take these as commands anywhere in a line of the log.
const LOG_COMMANDS: [(&str, &str); 2] = [("##[", "##\\["), ("##vso[", "##vso\\[")];

/// Whether it moves the cursor, reorders the text around it, or is barred from XML.
pub(crate) fn is_unsafe(c: char) -> bool {
    let reorders = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (c.is_control() && c != '\t') || reorders || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// For text that follows words of our own, and must stay on their line.
pub(crate) fn inline(text: &str) -> String {
    let shown = text.chars().map(|c| match c {
        '\n' => '␊',
        c if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    });
    LOG_COMMANDS.iter().fold(shown.collect(), |text: String, (command, escaped)| {
        if text.contains(command) { text.replace(command, escaped) } else { text }
    })
}

/// For text that keeps its line breaks, or may begin a line.
pub(crate) fn plain(text: &str) -> String {
    let lines = text.split('\n').map(|line| {
        let line = inline(line.strip_suffix('\r').unwrap_or(line));
        // GitHub's runner obeys a line that starts with `::`, however far it is indented.
        if line.trim_start().starts_with("::") { line.replacen("::", "\\::", 1) } else { line }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The parts of a message, each with whether it stood in backticks. Unpaired ones stay text.
pub(crate) fn code_spans(text: &str) -> Vec<(bool, &str)> {
    match text.matches('`').count().is_multiple_of(2) && !text.contains("``") {
        true => text.split('`').enumerate().map(|(index, part)| (index % 2 == 1, part)).collect(),
        false => vec![(false, text)],
    }
}

/// A Markdown fence that no line of `text` can close.
pub(crate) fn fence(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(longest.max(2) + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_line_is_a_command(text in "(::|:|#|##|\\[|vso| |\t|\n|\r|\u{1b}|\u{85}|\u{a0}|\u{202e}|a){0,20}") {
            let shown = plain(&text);
            for line in shown.split('\n') {
                prop_assert!(!line.trim_start().starts_with("::"));
                prop_assert!(!line.contains("##[") && !line.contains("##vso[") && !line.contains(is_unsafe));
            }
            prop_assert_eq!(plain(&shown), shown);
        }

        #[test]
        fn ordinary_text_is_unchanged(text in "([a-z][a-zé:#<`\t ]{0,9}\n){0,4}") {
            prop_assert_eq!(plain(&text), text);
        }
    }
}
