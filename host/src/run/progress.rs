//! What a run is doing, on standard error: spinners on a terminal, plain lines anywhere else.

use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::container::Event;
use crate::report::{self, Status};
use crate::util::escape::inline;
use crate::util::{console, secrets};

#[derive(Clone, Default)]
pub(crate) struct Progress {
    bars: MultiProgress,
    /// Names the plugin, when there are several.
    prefix: String,
}

/// Something under way. Dropped unfinished, it leaves no line.
pub(crate) struct Task {
    progress: Progress,
    bar: ProgressBar,
    label: String,
    started: Instant,
}

/// The spinners come back when it is dropped.
pub(super) struct Hidden(MultiProgress);

impl Drop for Hidden {
    fn drop(&mut self) {
        self.0.set_draw_target(ProgressDrawTarget::stderr());
    }
}

impl Progress {
    pub(crate) fn about(&self, plugin: &str) -> Self {
        Self { bars: self.bars.clone(), prefix: format!("{plugin}: ") }
    }

    pub(crate) fn note(&self, line: &str) {
        self.bars.suspend(|| console::note(&inline(&format!("{}{line}", self.prefix))));
    }

    /// Takes the spinners off the screen.
    pub(super) fn hide(&self) -> Hidden {
        let _ = self.bars.clear();
        self.bars.set_draw_target(ProgressDrawTarget::hidden());
        Hidden(self.bars.clone())
    }

    pub(crate) fn task(&self, label: &str) -> Task {
        let bar = self.bars.add(ProgressBar::new_spinner());
        if !bar.is_hidden() {
            let style =
                ProgressStyle::with_template("{spinner} {prefix} {elapsed:.dim} {wide_msg:.dim}");
            bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
            bar.set_prefix(inline(&secrets::mask(format!("{}{label}", self.prefix))));
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Task { progress: self.clone(), bar, label: label.into(), started: Instant::now() }
    }

    /// A task whose start is worth a line in a log, which would otherwise look stuck.
    pub(crate) fn long_task(&self, label: &str) -> Task {
        if self.bars.is_hidden() {
            self.note(&format!("{label} ..."));
        }
        self.task(label)
    }
}

impl Task {
    pub(crate) fn show(&self, event: Event) {
        match event {
            Event::Pulling(line) if self.bar.is_hidden() => self.progress.note(&line),
            Event::Pulling(line) => self.bar.set_message(inline(&secrets::mask(line))),
            Event::Retrying(why) => {
                self.progress.note(&format!("A0 did not boot, as {why}; trying once more"));
            }
            Event::Settling(what) => {
                self.progress.note(&format!("waiting until A0 has finished {what}"));
            }
        }
    }

    /// The report's record of it, up to now.
    pub(crate) fn stage_result(
        &self,
        case: Option<&str>,
        stage: &str,
        status: Status,
    ) -> report::StageResult {
        let seconds = self.started.elapsed().as_secs_f64();
        report::StageResult { case: case.map(String::from), stage: stage.into(), status, seconds }
    }

    pub(crate) fn skip(self, why: &str) {
        self.bar.finish_and_clear();
        self.progress.note(&format!("{}: {}; {why}", self.label, Status::Skipped));
    }

    pub(crate) fn finish(self, status: Status) {
        let seconds = self.started.elapsed().as_secs_f64();
        self.bar.finish_and_clear();
        self.progress.note(&format!("{}: {status} ({seconds:.1} s)", self.label));
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        self.progress.bars.remove(&self.bar);
    }
}
