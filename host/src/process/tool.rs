//! Runs a compiler or a package manager to its end.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Output, Stdio};

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{ChildStderr, Command};

use super::{Cleanup, Permit, spawn};
use crate::error::{Error, Result};
use crate::util::console;

pub(crate) struct Tool {
    pub command: Command,
    /// The next step when the program is missing.
    install: &'static str,
}

impl Tool {
    pub(crate) fn new(program: impl AsRef<OsStr>, dir: &Path, install: &'static str) -> Self {
        let mut command = Command::new(program);
        command.current_dir(dir).stdin(Stdio::null()).stdout(Stdio::piped());
        Self { command, install }
    }

    /// Installs what the folder's lock names, and runs none of it.
    pub(crate) fn npm_ci(dir: &Path, install: &'static str) -> Self {
        let quiet = ["--no-audit", "--no-fund", "--no-update-notifier"];
        Self::new("npm", dir, install).args(["ci", "--omit=dev", "--ignore-scripts"]).args(quiet)
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Runs one of a0kit's own tools, and gives its standard output. What else it says is shown only if it fails, which is then no fault of
    /// the guest's source.
    pub(crate) async fn quietly(mut self, task: &str) -> Result<Vec<u8>> {
        let output = self.finish(Permit::TRUSTED, false).await?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = [output.stdout, output.stderr].concat();
        Err(Error::no_verdict(format!("`{}` could not {task}", self.name()))
            .detail(String::from_utf8_lossy(&said).trim())
            .help(self.install))
    }

    /// Runs a compiler on the guest's source, with its progress and its warnings on show.
    pub(crate) async fn compile(mut self, permit: Permit) -> Result<Vec<u8>> {
        let output = self.finish(permit, true).await?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let dir = self.command.as_std().get_current_dir().unwrap_or(Path::new("."));
        Err(Error::usage(format!("`{}` could not build `{}`", self.name(), dir.display()))
            .help("fix what it reports above"))
    }

    async fn finish(&mut self, permit: Permit, shows_progress: bool) -> Result<Output> {
        tracing::debug!(command = ?self.command.as_std(), "running");
        let running = async {
            let command = self.command.stderr(Stdio::piped());
            let (mut child, _guard) = spawn(command, permit, Cleanup::default())?;
            let progress = child.stderr.take_if(|_| shows_progress);
            tokio::join!(child.wait_with_output(), show(progress)).0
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

/// A compiler quotes source lines, so what it says passes the console, which masks secrets.
async fn show(progress: Option<ChildStderr>) {
    let Some(mut lines) = progress.map(|it| BufReader::new(it).split(b'\n')) else { return };
    while let Ok(Some(line)) = lines.next_segment().await {
        console::note(&String::from_utf8_lossy(&line));
    }
}
