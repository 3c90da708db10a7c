//! The calls that a prompt describes in its sentences and lists.

use serde_json::Map;

use super::literal;
use crate::input::Example;

fn is_word(it: char) -> bool {
    it.is_alphanumeric() || it == '_'
}

/// The name of a tool at the start of the text, with its method if it has one.
pub fn name(text: &str) -> &str {
    let end = text.find(|it| !is_word(it) && it != ':' && it != '-').unwrap_or(text.len());
    text[..end].trim_end_matches([':', '-'])
}

/// Each text that starts where `text` names the tool.
fn from_mentions<'t>(text: &'t str, tool: &str) -> impl Iterator<Item = &'t str> {
    let starts = text.match_indices(tool).map(|(start, _)| text.split_at(start));
    let words = starts.filter(|(before, _)| !before.ends_with(is_word)).map(|(_, from)| from);
    words.filter(move |from| name(from).split(':').next() == Some(tool))
}

/// How the line first names the tool: as `tool` or as `tool:method`.
pub fn mention<'t>(line: &'t str, tool: &str) -> Option<&'t str> {
    from_mentions(line, tool).next().map(name)
}

/// A call such as `tool(text="milk")` or `tool text="milk"`.
pub fn call(line: &str, tool: &str) -> Option<Example> {
    from_mentions(line, tool).find_map(|from| {
        let (mut rest, mut arguments) = (&from[name(from).len()..], Map::new());
        while let Some((key, text)) = rest.trim_start_matches(['(', ',', ' ']).split_once('=')
            && !key.is_empty()
            && key.chars().all(is_word)
            && let Some((value, after)) = literal::parse(text)
        {
            arguments.insert(key.into(), value);
            rest = after;
        }
        (!arguments.is_empty()).then(|| Example::new(name(from), arguments, false))
    })
}

/// A call without arguments for each `tool:method` in the text.
pub fn methods(text: &str, tool: &str) -> impl Iterator<Item = Example> {
    from_mentions(text, tool)
        .map(name)
        .filter(|it| it.contains(':'))
        .map(Example::without_arguments)
}

/// A call for each value of `action` that the text lists, after that word or below it.
pub fn actions(text: &str, tool: &str) -> Vec<Example> {
    fn quoted(line: &str) -> impl Iterator<Item = &str> {
        let parts = line.split('`').skip(1).step_by(2).map(|it| it.trim_matches('"'));
        parts.filter(|it| !it.is_empty() && it.chars().all(is_word) && *it != "action")
    }
    let (mut found, mut is_in_list) = (Vec::new(), false);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let mut words = line.split(|it| !is_word(it)).filter(|it| !it.is_empty());
        match words.next().unwrap_or_default().to_lowercase().as_str() {
            "actions" if quoted(line).next().is_none() => is_in_list = true,
            "action" | "actions" => found.extend(quoted(line)),
            _ if is_in_list && line.starts_with(['-', '*', '|']) => {
                found.extend(quoted(line).next())
            }
            _ => is_in_list = false,
        }
    }
    let call = |it: &str| Example::new(tool, Map::from_iter([("action".into(), it.into())]), false);
    found.into_iter().map(call).collect()
}
