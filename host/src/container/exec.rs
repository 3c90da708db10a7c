//! Running commands in a container, and moving files in and out.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::Container;
use super::probe::Probe;
use crate::error::Result;

const COPY_LIMIT: Duration = Duration::from_secs(60);

type OnOutput<'a> = &'a mut (dyn FnMut(&[u8]) + Send);

/// A program to run as the image's user, without a shell.
#[derive(Debug, Clone)]
pub struct Command {
    pub argv: Vec<String>,
    /// Laid over the container's environment.
    pub env: BTreeMap<String, String>,
    pub cwd: String,
    pub stdin: Vec<u8>,
    /// When it passes, the program and all that it started are killed.
    pub time_limit: Duration,
    /// Bytes kept of each stream.
    pub output_limit: usize,
}

impl Command {
    /// Runs in `/` for at most a minute, and keeps 4 MiB of each stream.
    pub fn new(argv: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            argv: argv.into_iter().map(Into::into).collect(),
            env: BTreeMap::new(),
            cwd: "/".into(),
            stdin: Vec::new(),
            time_limit: Duration::from_secs(60),
            output_limit: 4 << 20,
        }
    }
}

/// How a command ended.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use = "the command may have failed"]
pub struct Output {
    /// As a shell gives it: 127 if the program could not start, 128 plus the number of a signal.
    /// `None` if it was killed at its time limit.
    pub exit_code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Whether a stream was longer than what was kept.
    pub truncated: bool,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.exit_code == Some(0)
    }
}

impl Container {
    /// Takes a few milliseconds beyond the program's own time. Children that it leaves behind are
    /// not waited for.
    pub async fn exec(&self, command: &Command) -> Result<Output> {
        self.run(command, None).await
    }

    /// The same, but both streams go to `on_output` as they come, and not into the result.
    pub async fn exec_streaming(
        &self,
        command: &Command,
        on_output: OnOutput<'_>,
    ) -> Result<Output> {
        self.run(command, Some(on_output)).await
    }

    async fn run(&self, command: &Command, mut on_output: Option<OnOutput<'_>>) -> Result<Output> {
        #[derive(Deserialize)]
        struct Ended {
            exit_code: Option<i32>,
            stdout_size: usize,
            truncated: bool,
        }

        let request = json!({
            "op": "exec",
            "argv": command.argv,
            "env": command.env,
            "cwd": command.cwd,
            "seconds": command.time_limit.as_secs_f64(),
            "output_limit": command.output_limit,
            "streams": on_output.is_some(),
        });
        let probe = self.probe().await?;
        let mut channel = probe.open(&request, &command.stdin);
        let (ended, mut stdout) = loop {
            let message = channel.next_within(command.time_limit).await?;
            match (message.reply, &mut on_output) {
                (None, Some(on_output)) => on_output(&message.body),
                (reply, _) => {
                    break (Probe::parse::<Ended>(&reply.unwrap_or_default())?, message.body);
                }
            }
        };
        let stderr = stdout.split_off(ended.stdout_size.min(stdout.len()));
        Ok(Output { exit_code: ended.exit_code, stdout, stderr, truncated: ended.truncated })
    }

    /// `None` if no regular file is at that path. One of more than 32 MiB is an error.
    pub async fn read_file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let request = json!({ "op": "read", "path": path });
        let (found, content) = self.probe().await?.call::<bool>(&request, &[], COPY_LIMIT).await?;
        Ok(found.then_some(content))
    }

    /// Writes a file whole, and the folders above it. Outside [`STATE_DIR`](super::STATE_DIR) it
    /// counts as a change.
    pub async fn write_file(&self, path: &str, content: &[u8]) -> Result<()> {
        let request = json!({ "op": "write", "path": path });
        self.probe().await?.call::<bool>(&request, content, COPY_LIMIT).await.map(drop)
    }
}
