//! A finished process, and what it said.

use std::process::Command;

use serde_json::Value;

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")).into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts the text on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = format!("{}\n{}", self.stdout, self.stderr);
        assert!(said.contains(text), "`{text}` is not in:\n{said}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let json = serde_json::from_str(&self.stdout);
        json.unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }

    /// The first plugin's first result for a rule, from `--format json`.
    #[track_caller]
    pub fn result(&self, rule: &str) -> Value {
        let results = self.json()["plugins"][0]["results"].take();
        let found = results.as_array().unwrap().iter().find(|result| result["rule"] == rule);
        found.unwrap_or_else(|| panic!("`{rule}` is not in the report:\n{}", self.stdout)).clone()
    }

    /// The first plugin's rules with this status, from `--format json`.
    #[track_caller]
    pub fn rules_that(&self, status: &str) -> Vec<String> {
        let results = self.json()["plugins"][0]["results"].take();
        let matching =
            results.as_array().unwrap().iter().filter(|result| result["status"] == status);
        matching.map(|result| result["rule"].as_str().unwrap().to_owned()).collect()
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}
