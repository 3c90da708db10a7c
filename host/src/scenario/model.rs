//! How a scenario can end, and what can be wrong with one.

use crate::browser::Wait;
use crate::place::Place;

/// In the repository. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub path: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub at: Location,
    /// With its keyword. Empty when the fault is in no step.
    pub step: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Passed,
    Failed(Fault),
    Skipped(String),
    /// A step has no single definition, or the scenario's own file does not load.
    Unrunnable,
}

/// A step that has no definition, or several.
#[derive(Clone, Debug)]
pub(crate) struct UnboundStep {
    pub at: Location,
    pub keyword: &'static str,
    pub text: String,
    /// Each definition that matches, as its pattern and its source.
    pub matches: Vec<(String, String)>,
}

impl Location {
    pub(crate) fn start_of(path: &str) -> Self {
        Self { path: path.into(), line: 1, column: 1 }
    }

    pub(crate) fn place(&self) -> Place {
        Place::position(&self.path, self.line, self.column)
    }
}

impl Ending {
    /// Why a step did not pass.
    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Self::Failed(Fault { message: why, .. }) | Self::Skipped(why) => Some(why),
            Self::Passed | Self::Unrunnable => None,
        }
    }

    /// Whether the step ended with the error of this wait, and not with one of its own.
    pub(crate) fn is_due_to(&self, wait: &Wait) -> bool {
        self.reason().is_some_and(|why| why.contains(&wait.words))
    }
}

impl Fault {
    pub(crate) fn in_file(path: &str, message: String) -> Self {
        Self { at: Location::start_of(path), step: String::new(), message }
    }
}
