//! What a program in the container gave, and the failures that a test has not looked at.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use super::{Failure, Result};

thread_local! {
    static FAILED: RefCell<Vec<Rc<Ending>>> = const { RefCell::new(Vec::new()) };
}

/// Its `exit_code` is reached through [`Deref`], which is how a0kit knows that it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Whether a stream was longer than `limits.output_bytes`, and was cut.
    pub truncated: bool,
    ending: Rc<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// 127 if the program could not start; 128 plus the number of a signal. None if it was killed
    /// at its time limit.
    pub exit_code: Option<i32>,
}

#[derive(Debug, PartialEq, Eq)]
struct Ending {
    exit: Exit,
    command: String,
    /// The end of its standard error.
    complaint: String,
    read: Cell<Read>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Read {
    Nothing,
    OnlyStdout,
    Failure,
}

impl Output {
    pub(super) fn new(
        argv: &[String],
        exit_code: Option<i32>,
        stdout: Vec<u8>,
        stderr: Vec<u8>,
        truncated: bool,
    ) -> Self {
        let tail = &stderr[stderr.len().saturating_sub(2000)..];
        let ending = Rc::new(Ending {
            exit: Exit { exit_code },
            command: argv.join(" "),
            complaint: String::from_utf8_lossy(tail).trim().into(),
            read: Cell::new(Read::Nothing),
        });
        FAILED.with_borrow_mut(|failed| {
            // A loop that waits for some output fails until the last try.
            failed.retain(|it| it.read.get() != Read::OnlyStdout || it.command != ending.command);
            failed.extend((exit_code != Some(0)).then(|| ending.clone()));
        });
        Self { stdout, stderr, truncated, ending }
    }

    pub fn succeeded(&self) -> bool {
        self.exit_code == Some(0)
    }

    /// Its standard output.
    pub fn text(&self) -> Cow<'_, str> {
        let Ending { exit, complaint, read, .. } = &*self.ending;
        // `grep` and `pgrep` answer "nothing" by failing without a complaint.
        let says_why = complaint.is_empty() && exit.exit_code.is_some();
        read.set(read.get().max(if says_why { Read::Failure } else { Read::OnlyStdout }));
        String::from_utf8_lossy(&self.stdout)
    }

    /// Its standard output, then its standard error.
    pub fn transcript(&self) -> String {
        self.mark_read();
        format!("{}{}", self.text(), String::from_utf8_lossy(&self.stderr))
    }

    pub(super) fn mark_read(&self) {
        self.ending.read.set(Read::Failure);
    }
}

impl Deref for Output {
    type Target = Exit;

    fn deref(&self) -> &Exit {
        self.mark_read();
        &self.ending.exit
    }
}

/// Fails if a program has failed and the test has not looked at that.
pub fn demand_all_read() -> Result {
    let unread = FAILED.take().into_iter().find(|it| it.read.get() != Read::Failure);
    let Some(Ending { exit, command, complaint, .. }) = unread.as_deref() else { return Ok(()) };
    let how = exit.exit_code.map_or("ran out of time".into(), |code| format!("exited with {code}"));
    let message = format!("`{command}` {how}, and nothing read its `exit_code`:\n{complaint}");
    Err(Failure::Failed(message.trim_end_matches([':', '\n']).into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ran(exit_code: i32, stderr: &str) -> Output {
        Output::new(&["cat".into()], Some(exit_code), Vec::new(), stderr.into(), false)
    }

    #[test]
    fn a_failure_counts_until_it_is_read_or_tried_again() {
        let unread = "`cat` exited with 1, and nothing read its `exit_code`:\nno such file";
        assert_eq!(ran(1, "no such file\n").text(), "");
        assert_eq!(demand_all_read(), Err(Failure::Failed(unread.into())));

        assert_eq!(ran(1, "no such file").exit_code, Some(1));
        assert_eq!(ran(1, "").text(), "");
        assert_eq!(ran(1, "not yet").text(), "");
        ran(0, "");
        assert_eq!(demand_all_read(), Ok(()));
    }
}
