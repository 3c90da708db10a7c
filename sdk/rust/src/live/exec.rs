//! Programs and files in A0's container, as the user that A0 runs as.

use std::time::Duration;

use super::CallError;
use super::bindings::a0kit::hook::exec;
pub use super::bindings::a0kit::hook::exec::{Command, read_file};
pub use super::output::{Exit, Output};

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

    /// If the program fails, so does a plugin's own hook or step, unless it looks at the output.
    pub fn run(&self) -> Result<Output, CallError> {
        let exec::Output { exit_code, stdout, stderr, truncated } = exec::run(self)?;
        Ok(Output::new(&self.argv, exit_code, stdout, stderr, truncated))
    }

    /// For a program whose failure does not matter, such as one that cleans up.
    pub fn run_may_fail(&self) -> Result<Output, CallError> {
        self.run().inspect(Output::mark_read)
    }
}
