//! A JSON file, and the places of its strings.

use std::ops::Range;

use a0kit_sdk::{Finding, Repo};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::Value;

#[derive(Clone, Default)]
pub struct Json {
    pub path: String,
    pub value: Value,
    text: String,
}

impl Json {
    /// The error is ready to report.
    pub fn read(repo: &Repo, path: &str) -> Result<Self, Box<Finding>> {
        let text = repo.text(path).map_err(|error| Finding::unreadable(path, &error))?;
        let fault = |why: String| Finding::new(format!("Claude Code cannot load `{path}`: {why}"));
        match serde_json::from_str::<Value>(&text) {
            Ok(value) if value.is_object() => Ok(Self { path: path.into(), value, text }),
            Ok(_) => Err(fault("it is not an object".into()).in_file(path).into()),
            Err(error) => {
                let (line, column) = (error.line() as u32, error.column() as u32);
                Err(fault(error.to_string()).at(path, line, column).into())
            }
        }
    }

    /// A finding on the last of these strings, each looked for behind the one before.
    pub fn finding(&self, strings: &[&str], message: String) -> Finding {
        let literals = self.literals();
        let span = strings.iter().try_fold(0..0, |before, &string| {
            let equal = literals.iter().filter(|(text, _)| text == string).map(|(_, span)| span);
            let behind = equal.clone().find(|span| span.start >= before.end);
            behind.or(equal.clone().next()).cloned()
        });
        match span {
            Some(span) => Finding::new(message).span(&self.path, span),
            None => Finding::new(message).in_file(&self.path),
        }
    }

    /// Each string of the file with its place, which `serde_json` does not keep.
    fn literals(&self) -> Vec<(String, Range<usize>)> {
        let mut scanner = Scanner::new(&self.text, &ScannerOptions::default());
        let mut literals = Vec::new();
        while let Ok(Some(token)) = scanner.scan() {
            if let Token::String(text) = token {
                literals.push((text.into_owned(), scanner.token_start()..scanner.token_end()));
            }
        }
        literals
    }
}

/// Many keys take one string or a list of them.
pub fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        one => one.as_str().into_iter().collect(),
    }
}
