//! a0kit at work while a test does something to it.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;

use super::podman::containers_of;
use super::{Output, Sandbox, eventually};

/// It has a process group of its own, as under a terminal.
pub struct Background {
    process: Child,
    /// They copy its two streams into `streams`.
    readers: [Child; 2],
    streams: Sandbox,
}

impl Background {
    pub fn start(mut command: Command) -> Self {
        let streams = Sandbox::empty();
        let mut readers = ["out", "err"].map(|name| {
            let file = File::create(streams.path(name)).unwrap();
            Command::new("cat").stdin(Stdio::piped()).stdout(file).spawn().unwrap()
        });
        let [out, err] = readers.each_mut().map(|reader| reader.stdin.take().unwrap());
        let process = command.process_group(0).stdout(out).stderr(err).spawn().unwrap();
        Self { process, readers, streams }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    /// Waits for something that it is to bring about before it ends.
    #[track_caller]
    pub fn await_that(&mut self, what: &str, mut holds: impl FnMut(&str) -> bool) {
        eventually(what, || {
            let has_ended = self.process.try_wait().unwrap().is_some();
            holds(&self.streams.read("err"))
                || has_ended && {
                    let Output { code, stdout, stderr } = self.wait();
                    holds(&stderr)
                        || panic!("a0kit ended with {code:?} before {what}:\n{stderr}\n{stdout}")
                }
        });
    }

    #[track_caller]
    pub fn await_words(&mut self, words: &str) {
        self.await_that(&format!("it says `{words}`"), |stderr| stderr.contains(words));
    }

    #[track_caller]
    pub fn await_boot(&mut self) {
        let is_booted = |line: &str| line.starts_with("boot ") && line.contains(": pass");
        self.await_that("A0 is up", |stderr| stderr.lines().any(is_booted));
    }

    /// Waits until a hook has written this many lines to a file, and gives them.
    #[track_caller]
    pub fn await_lines(&mut self, path: &Path, count: usize) -> Vec<String> {
        let read = || fs::read_to_string(path).unwrap_or_default();
        self.await_that("its hook runs", |_| read().matches('\n').count() >= count);
        read().lines().map(String::from).collect()
    }

    /// Does to both its streams what `| head` does.
    pub fn close_output(&mut self) {
        for reader in &mut self.readers {
            reader.kill().and_then(|()| reader.wait()).unwrap();
        }
    }

    /// A terminal sends Ctrl-C to the whole group.
    pub fn press_ctrl_c(&self) {
        kill_process_group(self.pid(), Signal::INT).unwrap();
    }

    pub fn interrupt(mut self) -> Output {
        self.press_ctrl_c();
        self.finish()
    }

    pub fn repeat_ctrl_c(&mut self) -> Output {
        eventually("it gives in", || {
            self.press_ctrl_c();
            self.process.try_wait().unwrap().is_some()
        });
        self.wait()
    }

    /// Waits until it has ended, and nothing holds its streams open.
    pub fn wait(&mut self) -> Output {
        for process in [&mut self.process].into_iter().chain(&mut self.readers) {
            eventually("the run ends", || process.try_wait().unwrap().is_some());
        }
        let code = self.process.wait().unwrap().code();
        Output { code, stdout: self.streams.read("out"), stderr: self.streams.read("err") }
    }

    /// Waits for the end, and asserts that no container is left.
    pub fn finish(&mut self) -> Output {
        let output = self.wait();
        assert_eq!(containers_of(self.pid()), [Value::Null; 0], "{}", output.stderr);
        output
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        for process in [&mut self.process].into_iter().chain(&mut self.readers) {
            let _ = (process.kill(), process.wait());
        }
    }
}
