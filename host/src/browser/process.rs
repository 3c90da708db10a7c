//! Chromium, its driver and Node: programs that run beside a0kit and answer over pipes.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::channel::Channel;
use crate::error::{Context, Error, Result};
use crate::process::{Cleanup, CleanupGuard, Marker, Permit, spawn};
use crate::util::mutex::lock;

/// Moves a0kit's two pipes to the descriptors 3 and 4, and sends all that is printed to the log.
const REDIRECT: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >&2"#;

const START_TIME: Duration = Duration::from_secs(120);
const LAST_OUTPUT_BYTES: u64 = 4 << 10;

/// A program in a process group of its own, with a temporary folder. Both go when it is dropped.
pub(crate) struct Process {
    name: &'static str,
    temp_folder: TempDir,
    children: Mutex<Option<(Child, CleanupGuard)>>,
}

impl Process {
    /// `set_up` adds the arguments, and is given the temporary folder. The channel leads to the
    /// program's descriptors 3 and 4.
    pub(crate) fn start(
        name: &'static str,
        program: &Path,
        permit: Permit,
        set_up: impl FnOnce(&mut Command, &Path),
    ) -> Result<(Self, Channel)> {
        Self::start_in(&env::temp_dir(), name, program, permit, set_up)
    }

    /// The same, with the temporary folder in `temp_dir`.
    pub(super) fn start_in(
        temp_dir: &Path,
        name: &'static str,
        program: &Path,
        permit: Permit,
        set_up: impl FnOnce(&mut Command, &Path),
    ) -> Result<(Self, Channel)> {
        let attempt = || {
            let temp_folder = TempDir::with_prefix_in("a0kit-browser-", temp_dir)?;
            let mut command = Command::new("/bin/sh");
            command.args(["-c", REDIRECT, "a0kit"]).arg(program).env("TMPDIR", temp_folder.path());
            let mark = Marker::new()?;
            set_up(command.envs([mark.variable()]), temp_folder.path());
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            command.stderr(File::create(temp_folder.path().join("log"))?);
            let cleanup =
                Cleanup { group: None, marker: Some(&mark), folder: Some(temp_folder.path()) };
            let (mut child, guard) = spawn(&mut command, permit, cleanup)?;
            let pipes = child.stdin.take().zip(child.stdout.take());
            let process = Self { name, temp_folder, children: Mutex::new(Some((child, guard))) };
            let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
            io::Result::Ok((process, Channel::new(name, input, output)))
        };
        attempt().or_no_verdict(|| format!("cannot start {name} (`{}`)", program.display()))
    }

    pub(crate) fn temp_folder(&self) -> &Path {
        self.temp_folder.path()
    }

    /// The last `bytes` of what it printed.
    pub(crate) fn log(&self, bytes: u64) -> String {
        let mut tail = Vec::new();
        let _ = File::open(self.temp_folder().join("log")).and_then(|mut file| {
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
            file.take(bytes).read_to_end(&mut tail)
        });
        String::from_utf8_lossy(&tail).into_owned()
    }

    /// Adds the program's last output to an error.
    pub(crate) fn explain(&self, error: Error) -> Error {
        match self.log(LAST_OUTPUT_BYTES).trim() {
            "" => error,
            words => error.detail(words),
        }
    }

    /// Waits until it prints a line with `marker`, and returns the rest of that line.
    pub(crate) async fn wait_for_line(&self, marker: &str) -> Result<String> {
        let started = Instant::now();
        let problem = loop {
            let log = self.log(1 << 20);
            if let Some((rest, _)) = log.split_once(marker).and_then(|it| it.1.split_once('\n')) {
                return Ok(rest.trim().to_owned());
            }
            if self.exit_code().is_some() {
                break "ended as it started".into();
            }
            if started.elapsed() > START_TIME {
                break format!("did not start within {} s", START_TIME.as_secs());
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        };
        Err(self.explain(Error::no_verdict(format!("{} {problem}", self.name))))
    }

    /// None while it runs, and -1 after a signal.
    pub(crate) fn exit_code(&self) -> Option<i32> {
        let children = lock(&self.children);
        let Some((child, _)) = children.as_ref() else { return Some(-1) };
        // It stays unreaped, so that no other group can take the number that the guard will kill.
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let ended = waitid(WaitId::Pid(Pid::from_raw(child.id()?.cast_signed())?), peek).ok()??;
        Some(ended.exit_status().unwrap_or(-1))
    }

    pub(crate) fn was_stopped(&self) -> bool {
        lock(&self.children).is_none()
    }

    /// Ends it and all that it started.
    pub(crate) fn stop(&self) {
        if let Some((child, guard)) = lock(&self.children).take() {
            drop(guard);
            drop(child);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
