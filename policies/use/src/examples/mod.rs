//! Finds the calls that a prompt shows, in each of the ways that plugins write them.

mod literal;
pub mod prose;

use serde_json::{Map, Value};
use syntax::mentions;

use crate::input::Example;

const NAME_KEYS: &[&str] = &["tool_name", "tool"];
const ARGUMENT_KEYS: &[&str] = &["tool_args", "args", "arguments", "parameters"];

/// How a line starts that leads to a tool's result, and not to a call.
const RESULT_WORDS: &[&str] = &["output", "response", "result", "return"];

/// Each example with the number of its line. `tools` are the plugin's, and `subject` is the one
/// that the file is named after.
pub fn in_prompt(text: &str, tools: &[&str], subject: Option<&str>) -> Vec<(u32, Example)> {
    let subject = subject.map(Into::into);
    let mut scanner = Scanner { tools, subject, shows_result: false };
    let (mut rest, mut number, mut found) = (text, 1, Vec::new());
    while !rest.is_empty() {
        let (example, after) = scanner.next(rest);
        found.extend(example.map(|example| (number, example)));
        number += rest[..rest.len() - after.len()].matches('\n').count() as u32;
        rest = after;
    }
    found
}

struct Scanner<'a> {
    tools: &'a [&'a str],
    /// The tool that the text is about at this point, which arguments without a name belong to.
    subject: Option<String>,
    shows_result: bool,
}

impl Scanner<'_> {
    /// Reads a line, or an example that starts in it.
    fn next<'t>(&mut self, text: &'t str) -> (Option<Example>, &'t str) {
        let (line, next_lines) = text.split_once('\n').unwrap_or((text, ""));
        let before = line.split('{').next().unwrap_or_default();
        self.follow(before);
        if let Some(example) = self.tools.iter().find_map(|tool| prose::call(line, tool)) {
            return (Some(example), next_lines);
        }
        if before != line
            && let Some((Value::Object(object), after)) = literal::parse(&text[before.len()..])
        {
            return (self.example(object, before), after);
        }
        let is_yaml = line.trim() == "tool_args:" && !next_lines.trim_start().starts_with('{');
        let example = self.subject.as_deref().filter(|_| is_yaml);
        (example.map(|name| Example::new(name, yaml(line, next_lines), false)), next_lines)
    }

    fn follow(&mut self, line: &str) {
        if let Some((_, after)) = line.split_once("tool_name") {
            self.subject =
                Some(prose::name(after.trim_start_matches(['"', '\'', ':', '>', ' '])).into());
        } else if line.starts_with(['#', '*']) && !line.starts_with("* ") {
            let named = self.tools.iter().find_map(|tool| prose::mention(line, tool));
            self.subject = named.map(Into::into).or(self.subject.take());
        }
        if !line.trim().is_empty() && !["```", "~~~"].iter().any(|it| line.contains(it)) {
            let words = line.to_lowercase();
            let mut first = words.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty());
            let word = first.find(|word| *word != "example").unwrap_or_default();
            self.shows_result = RESULT_WORDS.iter().any(|it| word.starts_with(it));
        }
    }

    /// `before` is what stands before the object in its line.
    fn example(&self, mut object: Map<String, Value>, before: &str) -> Option<Example> {
        let arguments = ARGUMENT_KEYS.iter().find_map(|key| object.get(*key)?.as_object().cloned());
        let text = |key: &str| Some(object.get(key)?.as_str()?.to_owned());
        let name = NAME_KEYS.iter().find_map(|key| text(key));
        let name = name.or_else(|| text("name").filter(|it| self.tools.contains(&it.as_str())));
        let subject = self.subject.as_deref().filter(|_| !self.shows_result);
        match (name, arguments) {
            (Some(name), Some(arguments)) => Some(Example::new(&name, arguments, true)),
            (Some(name), None) if !object.contains_key("tool_result") => {
                let others = ["headline", "thoughts"].iter().chain(NAME_KEYS).chain(ARGUMENT_KEYS);
                others.for_each(|key| drop(object.remove(*key)));
                Some(Example::new(&name, object, false))
            }
            (Some(_), None) => None,
            (None, Some(arguments)) if object.contains_key("tool_args") => {
                Some(Example::new(subject?, arguments, false))
            }
            (None, _) if mentions(before, "tool_args") => {
                Some(Example::new(subject?, object, true))
            }
            // In the middle of a sentence, an object is the value of one argument.
            (None, _) if before.trim_matches([' ', '\t', '`', '>', '-']).is_empty() => {
                Some(Example::new(subject?, object, false))
            }
            (None, _) => None,
        }
    }
}

/// The members of a mapping in YAML that are written in one line each.
fn yaml(head: &str, body: &str) -> Map<String, Value> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = body.lines().take_while(|line| indent(line) > indent(head));
    let members = lines.filter(|line| indent(line) == indent(body)).filter_map(|line| {
        let (key, text) = line.trim().split_once(": ")?;
        let value = match literal::parse(text)?.0 {
            Value::String(_) if !text.starts_with(['"', '\'']) => text.into(),
            value => value,
        };
        Some((key.to_owned(), value))
    });
    members.collect()
}
