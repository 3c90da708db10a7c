//! Words what went wrong, and reports each cause once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use a0kit_sdk::live::tracer::{Exception, Frame};
use a0kit_sdk::{Finding, Outcome, Repo, skip};

use crate::cause::Cause;
use crate::source::{Source, stem};
use crate::waiting::SHORT_WAIT;

const LINE_CHARS: usize = 300;
const MAX_FRAMES: usize = 8;

/// The places of the faults that any rule has reported in this stage.
#[derive(Default)]
struct Known(RefCell<BTreeSet<(String, u32)>>);

/// The findings of the running rule.
pub struct Findings<'a> {
    repo: &'a Repo,
    source: &'a Source,
    known: Rc<Known>,
    has_own: Cell<bool>,
    has_met_known: Cell<bool>,
    /// What has led to the call that is judged, one line for each message.
    conversation: RefCell<Vec<String>>,
}

impl<'a> Findings<'a> {
    pub fn new(repo: &'a Repo, source: &'a Source) -> Self {
        let (has_own, has_met_known, conversation) = Default::default();
        let known = repo.memo("", Known::default);
        Self { repo, source, known, has_own, has_met_known, conversation }
    }

    pub fn start_conversation(&self) {
        self.conversation.take();
    }

    pub fn note(&self, line: String) {
        self.conversation.borrow_mut().push(line);
    }

    /// Takes it that a rule of another component has reported the exception.
    pub fn ignore(&self, exception: &Exception) {
        let place = exception.frame_in(&self.source.name).map(|at| (at.path.clone(), at.line));
        self.known.0.borrow_mut().extend(place);
    }

    /// `breaks_chat` says that it ended a turn in which no tool of the plugin was called.
    pub fn exception(&self, exception: &Exception, cause: Cause, breaks_chat: bool) {
        let doubt = match cause {
            Cause::Code => None,
            Cause::Lack(what) if breaks_chat => Some(format!("it may happen only without {what}")),
            _ if breaks_chat => None,
            Cause::Unsure(doubt) => Some(doubt.into()),
            Cause::Lack(_) | Cause::Purpose | Cause::Input => return,
        };
        let culprit = describe(&exception.entry_point);
        let effect = if breaks_chat { "every message fails, because " } else { "" };
        let help = match cause {
            Cause::Code => "fix this line, or the value that it gets",
            _ => "fix this line, or catch the error and tell the user what is missing",
        };
        let finding = Finding::new(format!("{effect}{culprit} raises {exception}")).help(help);
        let at = exception.frame_in(&self.source.name);
        self.report_with(Finding { lowered: doubt, ..finding }, at, &exception.frames);
    }

    pub fn waits(&self, at: &Frame) {
        let seconds = SHORT_WAIT.as_secs();
        let finding = Finding::new(format!("the call is still waiting here after {seconds} s"))
            .help("if it waits on purpose, waive this; if not, give it a time limit")
            .lower("it may be waiting on purpose, so a0kit went on without its result");
        self.report(finding, Some(at));
    }

    pub fn report(&self, finding: Finding, at: Option<&Frame>) {
        self.report_with(finding, at, &[]);
    }

    fn report_with(&self, mut finding: Finding, at: Option<&Frame>, frames: &[Frame]) {
        let place = at.map_or((finding.message.clone(), 0), |at| (at.path.clone(), at.line));
        if self.known.0.borrow().contains(&place) {
            return self.has_met_known.set(true);
        }
        // A warning must not hide an error that a later call finds at the same line.
        let place =
            if finding.lowered.is_some() { (format!("{}?", place.0), place.1) } else { place };
        if !self.known.0.borrow_mut().insert(place) {
            return;
        }
        let headline = finding.message.lines().next().unwrap_or_default().to_owned();
        let lines = [vec![headline], self.conversation.borrow().clone(), self.traceback(frames)];
        finding.message = Vec::from_iter(lines.concat().iter().map(|it| clipped(it))).join("\n");
        self.has_own.set(true);
        self.repo.report(match at {
            Some(at) => at.place(finding, self.repo, &self.source.name),
            None => finding,
        });
    }

    /// The calls from where A0 entered the plugin.
    fn traceback(&self, frames: &[Frame]) -> Vec<String> {
        let frames = frames.iter().skip_while(|frame| !self.source.owns(frame));
        let lines = frames.map(|frame| {
            let path = frame.path_in(&self.source.name).unwrap_or(&frame.path);
            format!("at {path}:{}, in {}", frame.line, frame.function)
        });
        let mut lines: Vec<_> = lines.collect();
        if lines.len() > MAX_FRAMES {
            lines.splice(MAX_FRAMES - 2..lines.len() - 1, ["…".into()]);
        }
        lines
    }

    /// A rule that met a fault has not passed, even if another one reports it.
    pub fn conclude(&self) -> Outcome {
        match self.has_met_known.get() && !self.has_own.get() {
            true => skip("it ran into a fault that another rule reports"),
            false => Ok(()),
        }
    }
}

/// A file of the plugin, as its users know it.
pub fn describe(path: &str) -> String {
    let mut folders = path.rsplit('/').skip(1);
    match folders.next() {
        Some("tools") => format!("the tool `{}`", stem(path)),
        Some("api") => format!("the handler `{}`", stem(path)),
        _ if path.contains("extensions/python/") => format!("the extension `{}`", stem(path)),
        _ => format!("`{path}`"),
    }
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}
