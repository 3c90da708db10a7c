//! What a guest said during one call, before any level or waiver applies.

use std::ops::Range;

use crate::finding::Edit;

#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub findings: Vec<Reported>,
    /// Findings past the limit, which are counted and not kept.
    pub omitted: usize,
    /// How many of those the rule lowered.
    pub omitted_lowered: usize,
    pub needs: Vec<Needs>,
    /// None when the rule ran to its end.
    pub stop: Option<Stop>,
    /// The files that it stopped at, because it could not read them.
    pub unread: Vec<String>,
}

/// Why a rule gave no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It lacks its input.
    Skipped(String),
    /// Its `options` are wrong.
    BadOptions(String),
    /// It trapped, passed a limit or gave up.
    Broke(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reported {
    pub message: String,
    pub help: Option<String>,
    pub path: Option<String>,
    pub spot: Spot,
    pub lowered: Option<String>,
    /// Whether the text at its span is a secret.
    pub concealed: bool,
    pub edits: Vec<Edit>,
    /// Whether its edits were dropped for their size or number.
    pub unsafe_edits: bool,
}

/// Where in its file a finding is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Spot {
    #[default]
    WholeFile,
    Position {
        line: u32,
        column: u32,
    },
    /// Bytes of the decoded text.
    Span(Range<usize>),
}

/// Something in the plugin that works only on some releases of A0.
#[derive(Clone, Debug)]
pub(crate) struct Needs {
    pub releases: Vec<String>,
    pub reason: String,
    pub path: String,
    pub offset: usize,
}

impl Outcome {
    pub(crate) fn stopped(stop: Stop) -> Self {
        Self { stop: Some(stop), ..Self::default() }
    }
}

impl Reported {
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        (&self.spot, &self.path, &self.message) == (&other.spot, &other.path, &other.message)
    }
}
