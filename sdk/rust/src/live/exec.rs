//! Programs and files in A0's container, as root.

use std::borrow::Cow;
use std::time::Duration;

use super::CallError;
use super::bindings::a0kit::hook::exec;
pub use super::bindings::a0kit::hook::exec::{Command, Output, read_file};

impl Command {
    /// A program and its arguments. No shell reads them.
    pub fn new(argv: &[&str]) -> Self {
        let argv = argv.iter().map(|&word| word.into()).collect();
        Self { argv, env: vec![], cwd: None, input: vec![], time_limit_ms: None }
    }

    /// The interpreter that runs A0, in A0's folder, with these arguments.
    pub fn python(arguments: &[&str]) -> Self {
        Self::new(&[&[exec::python().as_str()], arguments].concat()).cwd("/a0")
    }

    pub fn shell(script: &str) -> Self {
        Self::new(&["/bin/sh", "-c", script])
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn cwd(self, folder: &str) -> Self {
        Self { cwd: Some(folder.into()), ..self }
    }

    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit_ms: Some(limit.as_millis().try_into().unwrap_or(u32::MAX)), ..self }
    }

    /// A program that fails is an output like any other.
    pub fn run(&self) -> Result<Output, CallError> {
        exec::run(self)
    }
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.exit_code == Some(0)
    }

    /// Its standard output.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    /// Its standard output, then its standard error.
    pub fn transcript(&self) -> String {
        format!("{}{}", self.text(), String::from_utf8_lossy(&self.stderr))
    }
}
