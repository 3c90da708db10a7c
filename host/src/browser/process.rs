//! Child processes that cannot outlive a0kit, even when it is killed.

use std::env;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use tempfile::TempDir;

use super::channel::Channel;
use crate::error::{Context, Error, Result};
use crate::mutex::lock;

/// Moves a0kit's two pipes to the descriptors 3 and 4, and sends all that is printed to the log.
const PLUMBING: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >&2"#;

/// Waits until its input closes, which the kernel sees to however a0kit ends.
const GUARD: &str =
    r#"read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }"#;

const START_TIME: Duration = Duration::from_secs(120);
const LAST_WORDS_BYTES: u64 = 4 << 10;

/// A program in a process group of its own, with a scratch folder. Both go when it is dropped.
pub struct Process {
    name: &'static str,
    scratch: TempDir,
    /// The program and its guard.
    children: Mutex<Option<(Child, Child)>>,
}

/// The first of these programs that is on `PATH`. A name with a `/` is taken as it is.
pub fn find_program<S: AsRef<OsStr>>(names: &[S]) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry would run a program of the repository.
    let folders: Vec<_> = env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
    let places = |name: &Path| match name.components().count() {
        1 => folders.iter().map(|folder| folder.join(name)).collect(),
        _ => Vec::from_iter(std::path::absolute(name)),
    };
    names.iter().flat_map(|name| places(name.as_ref().as_ref())).find(|place| {
        place.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    })
}

impl Process {
    /// `set_up` adds the arguments, and is given the scratch folder. The channel leads to the
    /// program's descriptors 3 and 4.
    pub fn start(
        name: &'static str,
        program: &Path,
        set_up: impl FnOnce(&mut Command, &Path),
    ) -> Result<(Self, Channel)> {
        let attempt = || {
            let scratch = TempDir::with_prefix("a0kit-browser-")?;
            let mut command = Command::new("/bin/sh");
            command.args(["-c", PLUMBING, "a0kit"]).arg(program).env("TMPDIR", scratch.path());
            set_up(&mut command, scratch.path());
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
            let mut child = command.stderr(File::create(scratch.path().join("log"))?).spawn()?;
            let guard = guard(&child, scratch.path()).inspect_err(|_| drop(child.kill()))?;
            let pipes = child.stdin.take().zip(child.stdout.take());
            let process = Self { name, scratch, children: Mutex::new(Some((child, guard))) };
            let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
            io::Result::Ok((process, Channel::new(name, input, output)?))
        };
        attempt().or_no_verdict(|| format!("cannot start {name} (`{}`)", program.display()))
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// The last `bytes` of what it printed.
    pub fn log(&self, bytes: u64) -> String {
        let mut tail = Vec::new();
        let _ = File::open(self.scratch().join("log")).and_then(|mut file| {
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
            file.take(bytes).read_to_end(&mut tail)
        });
        String::from_utf8_lossy(&tail).into_owned()
    }

    /// Adds the program's last words to an error.
    pub fn explain(&self, error: Error) -> Error {
        match self.log(LAST_WORDS_BYTES).trim() {
            "" => error,
            words => error.detail(words),
        }
    }

    /// Waits until it prints a line with `marker`, and returns the rest of that line.
    pub async fn announcement(&self, marker: &str) -> Result<String> {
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
    pub fn exit_code(&self) -> Option<i32> {
        let children = lock(&self.children);
        let Some((child, _)) = children.as_ref() else { return Some(-1) };
        // It stays unreaped, so that no other group can take the number that the guard will kill.
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let ended = waitid(WaitId::Pid(Pid::from_child(child)), peek).ok()??;
        Some(ended.exit_status().unwrap_or(-1))
    }

    pub fn was_stopped(&self) -> bool {
        lock(&self.children).is_none()
    }

    /// Ends it and all that it started.
    pub fn stop(&self) {
        if let Some((mut child, mut guard)) = lock(&self.children).take() {
            // Waiting closes the guard's input.
            let _ = (guard.wait(), child.kill(), child.wait());
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

fn guard(child: &Child, scratch: &Path) -> io::Result<Child> {
    let mut guard = Command::new("/bin/sh");
    guard.args(["-c", GUARD, "a0kit-guard", &child.id().to_string()]).arg(scratch);
    guard.env(
        "PATH",
        [env::var_os("PATH").unwrap_or_default(), "/usr/bin:/bin".into()].join(":".as_ref()),
    );
    // In a group of its own it survives a signal to a0kit's.
    guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()
}
