//! Adds a waiver to the text of a configuration file, and leaves the rest as it is written.

use serde_json::{Map, Value, json};

use crate::repo::Config;
use crate::util::yaml::{DEFAULT_DEPTH, Document};

pub(super) const KEY: &str = "waivers";

/// A waiver must have a reason, and only the author knows it.
const REASON: &str = "TODO say why this is acceptable";

/// `text` with a first waiver for `rule`, in one file or everywhere. It has LF line ends. None if
/// it is written in a way that no simple edit fits.
pub(super) fn add(text: &str, rule: &str, path: Option<&str>) -> Option<String> {
    let path = path.map(globset::escape);
    let mut fields = vec![("rule", rule), ("reason", REASON)];
    fields.extend(path.as_deref().map(|path| ("path", path)));

    let mut expected = keys(text)?;
    let waiver = Value::from_iter(fields.iter().copied());
    expected.entry(KEY).or_insert(json!([])).as_array_mut()?.insert(0, waiver);
    let fields: Vec<_> = fields.iter().map(|(key, it)| format!("{key}: {}", scalar(it))).collect();
    candidates(text, &fields)?.into_iter().find(|it| keys(it).as_ref() == Some(&expected))
}

/// YAML has many ways to write a list, so this tries an edit for each of the usual ones.
fn candidates(text: &str, fields: &[String]) -> Option<Vec<String>> {
    let block = |indent: &str| format!("\n{indent}- {}", fields.join(&format!("\n{indent}  ")));
    let flow = format!("{{ {} }}", fields.join(", "));
    let after = |from: usize, mark: char, new: String| {
        let (head, tail) = text.split_at(from + text[from..].find(mark)? + 1);
        Some(format!("{head}{new}{tail}"))
    };
    let Some(line) = document(text)?.locate(&[KEY]).line else {
        let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        let appended = format!("{text}{line_end}{KEY}:{}\n", block("  "));
        return Some(
            [appended].into_iter().chain(after(0, '{', format!("{KEY}: [{flow}], "))).collect(),
        );
    };
    let start: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    let (head, rest) = text.split_at(start);
    let (line, tail) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
    let item = tail.lines().find_map(|it| it.split_once('-').filter(|it| it.0.trim().is_empty()));
    let bare =
        [" []", " ~", " null"].iter().fold(line.to_owned(), |line, it| line.replacen(it, "", 1));
    let indents = item.map(|(indent, _)| indent).into_iter().chain(["  "]);
    let blocks = indents.map(|indent| format!("{head}{bare}{}{tail}", block(indent)));
    Some(blocks.chain(after(start + line.find(KEY)?, '[', format!("{flow}, "))).collect())
}

fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|it: char| it.is_ascii_alphabetic())
        && text.contains(['/', '.', ' '])
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "/._- ".contains(it));
    if is_plain { text.into() } else { Value::from(text).to_string() }
}

fn document(text: &str) -> Option<Document> {
    Document::new("", text.into(), DEFAULT_DEPTH).ok()
}

fn keys(text: &str) -> Option<Map<String, Value>> {
    Some(document(text)?.parse::<Config>().ok()?.0.to_json())
}
