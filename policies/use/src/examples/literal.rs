//! Reads JSON as people write it in a prompt: with comments, spare commas, Python's quotes and
//! constants, `...` for what is left out, and placeholders in place of values.

use serde_json::{Map, Value};

use crate::input::GAP;

const MAX_DEPTH: usize = 32;

/// The value at the start of the text, and the text after it.
pub fn parse(text: &str) -> Option<(Value, &str)> {
    let mut reader = Reader { rest: text };
    Some((reader.value(0)?, reader.rest))
}

/// A value without quotes or brackets. Any that is not a constant or a number is a placeholder.
fn bare(word: &str) -> Value {
    match word {
        "True" => true.into(),
        "False" => false.into(),
        "None" => Value::Null,
        _ if word.starts_with('<') => word.into(),
        _ => serde_json::from_str(word).unwrap_or_else(|_| format!("<{word}>").into()),
    }
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        match self.rest.chars().next().filter(|_| depth < MAX_DEPTH)? {
            '{' if self.rest.starts_with("{{") => Some(bare(self.through("}}")?)),
            '{' => self.object(depth).map(Value::Object),
            '[' => self.array(depth).map(Value::Array),
            '"' | '\'' => self.string().map(Value::String),
            '<' => Some(bare(self.through(">")?)),
            _ => Some(bare(self.take_while(|it| !",}])`#/\n".contains(it))?.trim())),
        }
    }

    fn object(&mut self, depth: usize) -> Option<Map<String, Value>> {
        let mut members = Map::new();
        self.eat("{");
        while !self.closes("}") {
            if self.eat(GAP) || self.eat("…") {
                members.insert(GAP.into(), Value::Null);
                continue;
            }
            let key = match self.rest.starts_with(['"', '\'']) {
                true => self.string()?,
                false => self.take_while(|it| it.is_alphanumeric() || it == '_')?.into(),
            };
            self.rest = self.rest.trim_start().strip_prefix(':')?.trim_start();
            members.insert(key, self.value(depth + 1)?);
        }
        Some(members)
    }

    fn array(&mut self, depth: usize) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        self.eat("[");
        while !self.closes("]") {
            items.push(self.value(depth + 1)?);
        }
        Some(items)
    }

    fn string(&mut self) -> Option<String> {
        let mut chars = self.rest.char_indices();
        let (_, quote) = chars.next()?;
        let end = loop {
            match chars.next()? {
                (_, '\\') => drop(chars.next()),
                (index, found) if found == quote => break index,
                _ => {}
            }
        };
        let inside = &self.rest[1..end];
        self.rest = &self.rest[end + 1..];
        let as_json = format!("\"{}\"", inside.replace('\n', "\\n"));
        Some(serde_json::from_str(&as_json).unwrap_or_else(|_| inside.into()))
    }

    /// Passes what stands between two items, and then the bracket if it follows.
    fn closes(&mut self, bracket: &str) -> bool {
        loop {
            // `>` starts the lines of a quotation in Markdown.
            self.take_while(|it| it.is_whitespace() || it == ',' || it == '>');
            let comment = [("//", "\n"), ("#", "\n"), ("/*", "*/")]
                .into_iter()
                .find(|(start, _)| self.rest.starts_with(start));
            if comment.and_then(|(_, end)| self.through(end)).is_none() {
                return self.eat(bracket);
            }
        }
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn through(&mut self, end: &str) -> Option<&'a str> {
        self.take(self.rest.find(end)? + end.len())
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> Option<&'a str> {
        self.take(self.rest.find(|it| !fits(it)).unwrap_or(self.rest.len()))
    }

    /// None if there is nothing to take.
    fn take(&mut self, bytes: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        Some(taken).filter(|taken| !taken.is_empty())
    }
}
