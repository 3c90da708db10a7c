//! Runs a compiler or a package manager to its end.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Output, Stdio};

use tokio::process::Command;

use super::{Cleanup, Permit, spawn};
use crate::error::{Error, Result};

pub struct Tool {
    pub command: Command,
    /// The next step when the program is missing.
    install: &'static str,
}

impl Tool {
    pub fn new(program: impl AsRef<OsStr>, dir: &Path, install: &'static str) -> Self {
        let mut command = Command::new(program);
        command.current_dir(dir).stdin(Stdio::null()).stdout(Stdio::piped());
        Self { command, install }
    }

    /// Installs what the folder's lock names, and runs none of it.
    pub fn npm_ci(dir: &Path, install: &'static str) -> Self {
        let quiet = ["--no-audit", "--no-fund", "--no-update-notifier"];
        Self::new("npm", dir, install).args(["ci", "--omit=dev", "--ignore-scripts"]).args(quiet)
    }

    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Runs one of a0kit's own tools, and gives its standard output. What else it says is shown only if it fails, which is then no fault of
    /// the guest's source.
    pub async fn quietly(mut self, task: &str) -> Result<Vec<u8>> {
        let output = self.finish(Stdio::piped(), Permit::TRUSTED).await?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = [output.stdout, output.stderr].concat();
        Err(Error::no_verdict(format!("`{}` could not {task}", self.name()))
            .detail(String::from_utf8_lossy(&said).trim())
            .help(self.install))
    }

    /// Runs a compiler on the guest's source, with its progress and its warnings on show.
    pub async fn compile(mut self, permit: Permit) -> Result<Vec<u8>> {
        let output = self.finish(io::stderr().into(), permit).await?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let dir = self.command.as_std().get_current_dir().unwrap_or(Path::new("."));
        Err(Error::usage(format!("`{}` could not build `{}`", self.name(), dir.display()))
            .help("mend what it reports above"))
    }

    async fn finish(&mut self, stderr: Stdio, permit: Permit) -> Result<Output> {
        tracing::debug!(command = ?self.command.as_std(), "running");
        // `Command::output` would capture standard error whatever was chosen.
        let running = async {
            let (child, _guard) = spawn(self.command.stderr(stderr), permit, Cleanup::default())?;
            child.wait_with_output().await
        };
        running.await.map_err(|error| {
            let name = self.name();
            let message = match error.kind() {
                ErrorKind::NotFound => format!("`{name}` is not on PATH"),
                _ => format!("cannot run `{name}`: {error}"),
            };
            Error::no_verdict(message).help(self.install)
        })
    }

    fn name(&self) -> String {
        let program = Path::new(self.command.as_std().get_program());
        program.file_name().unwrap_or_default().to_string_lossy().into()
    }
}
