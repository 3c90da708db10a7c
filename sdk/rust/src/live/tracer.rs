//! What the plugin's code does inside A0's process. It needs the `tracer` grant.

use std::fmt::{self, Display};

pub use super::bindings::a0kit::hook::tracer::{
    EntryPoint, Events, Exception, Frame, Leftover, Returned, entry_points, leftovers, take,
    unfinished,
};
use crate::{Finding, Repo};

const PLUGINS_FOLDER: &str = "/a0/usr/plugins/";

impl Frame {
    /// Its path inside the plugin named `plugin`, if it is that plugin's code.
    pub fn path_in(&self, plugin: &str) -> Option<&str> {
        self.path.strip_prefix(PLUGINS_FOLDER)?.strip_prefix(plugin)?.strip_prefix('/')
    }

    /// Puts a finding at its line: in the repository if the file is there, or else in the container.
    pub fn place(&self, finding: Finding, repo: &Repo, plugin: &str) -> Finding {
        let own = self.path_in(plugin).and_then(|path| repo.plugin_path(path).ok());
        let path = own.filter(|path| repo.exists(path)).unwrap_or_else(|| self.path.clone());
        finding.at(&path, self.line, 1)
    }
}

/// As a line of Python's tracebacks.
impl Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "File \"{}\", line {}, in {}", self.path, self.line, self.function)
    }
}

impl Exception {
    /// Whether `except class:` would catch it.
    pub fn is(&self, class: &str) -> bool {
        self.classes.iter().any(|it| it == class)
    }

    /// The innermost frame that is the code of the plugin named `plugin`.
    pub fn frame_in(&self, plugin: &str) -> Option<&Frame> {
        self.frames.iter().rfind(|frame| frame.path_in(plugin).is_some())
    }
}

/// As the last line of Python's tracebacks.
impl Display for Exception {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = self.classes.first().map_or("Exception", String::as_str);
        match self.message.as_str() {
            "" => out.write_str(class),
            message => write!(out, "{class}: {message}"),
        }
    }
}
