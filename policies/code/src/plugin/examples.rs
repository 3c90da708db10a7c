//! The calls of tools that a prompt shows to the model.

use std::ops::Range;

const NAME_KEY: &str = "\"tool_name\"";
const ARGUMENTS_KEY: &str = "\"tool_args\"";

/// Something like `{"tool_name": "greet", "tool_args": {"name": "Ada"}}`.
pub struct Example {
    /// Without a `:method` after it.
    pub tool: Word,
    /// None when the example leaves them out, in whole or in part.
    pub arguments: Option<Vec<Word>>,
}

#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub span: Range<usize>,
}

/// Examples are often not quite JSON, so this reads only as much as it needs.
pub fn find(text: &str) -> Vec<Example> {
    let example = |(at, _)| {
        let start = after(text, after(text, at + NAME_KEY.len(), ":")?, "\"")?;
        let end = start + text[start..].find('"')?;
        let name = start + text[start..end].find(':').unwrap_or(end - start);
        let arguments = after(text, end + 1, ",").and_then(|next| {
            let value = after(text, after(text, next, ARGUMENTS_KEY)?, ":")?;
            keys(text, after(text, value, "{")?)
        });
        Some(Example { tool: word(text, start..name), arguments })
    };
    text.match_indices(NAME_KEY).filter_map(example).collect()
}

/// The offset after `token`, if only white space stands before it.
fn after(text: &str, at: usize, token: &str) -> Option<usize> {
    Some(text.len() - text[at..].trim_start().strip_prefix(token)?.len())
}

/// The keys of the object whose inside starts at `start`.
fn keys(text: &str, start: usize) -> Option<Vec<Word>> {
    let (mut keys, mut depth) = (Vec::new(), 0);
    let mut rest = text[start..].char_indices().map(|(at, c)| (start + at, c));
    loop {
        match rest.next()? {
            (_, '}') if depth == 0 => return Some(keys),
            (_, '{' | '[') => depth += 1,
            (_, '}' | ']') => depth -= 1,
            (_, '`' | '~') => return None,
            (at, _) if depth == 0 && text[at..].starts_with("..") => return None,
            (open, '"') => {
                let mut is_escaped = false;
                let (close, _) = rest.find(|&(_, c)| {
                    let is_end = c == '"' && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    is_end
                })?;
                if depth == 0 && after(text, close + 1, ":").is_some() {
                    keys.push(word(text, open + 1..close));
                }
            }
            _ => {}
        }
    }
}

fn word(text: &str, span: Range<usize>) -> Word {
    Word { text: text[span.clone()].to_owned(), span }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::find;

    #[test]
    fn only_the_outer_keys_are_arguments() {
        let text = r#"{"tool_name": "a:b", "tool_args": {"x": "\": }", "y": {"z": [1]}}}
            {"tool_name": "c", "tool_args": {"x": 1, ...}} {"tool_name": "d"}"#;
        let found = find(text).into_iter().map(|it| {
            let arguments = it.arguments.map(|all| all.into_iter().map(|it| it.text).collect());
            format!("{} {}", it.tool.text, arguments.unwrap_or("?".to_owned()))
        });
        assert_eq!(found.collect::<Vec<_>>(), ["a xy", "c ?", "d ?"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_word_stands_at_its_span(
            text in r#"("tool_name":"é",|"tool_args":\{|"a":|[\]\["{}:\\é. ]){0,20}"#,
        ) {
            for example in find(&text) {
                for word in example.arguments.into_iter().flatten().chain([example.tool]) {
                    prop_assert_eq!(&text[word.span], word.text);
                }
            }
        }
    }
}
