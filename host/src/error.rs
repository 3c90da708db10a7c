//! What keeps a0kit from giving a verdict. A plugin's faults are findings, never errors.

use std::fmt::{self, Display};
use std::ops::Deref;

use a0kit_text::NotUtf8;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::place::Place;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Boxed, so that a `Result` stays small. Read it through [`ErrorDetails`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Error(Box<ErrorDetails>);

/// Why a0kit could not judge.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ErrorDetails {
    pub kind: Kind,
    pub message: String,
    /// The next step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// A log or other long text that shows the cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// The command line, the configuration or the lock is wrong.
    Usage,
    /// The engine, A0, the browser or a policy failed.
    NoVerdict,
    Interrupted,
}

/// How the process ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Pass = 0,
    Fail = 1,
    Usage = 2,
    NoVerdict = 3,
    Interrupted = 130,
}

impl Error {
    fn new(kind: Kind, message: String) -> Self {
        Self(Box::new(ErrorDetails {
            kind,
            message,
            help: None,
            detail: None,
            place: Place::default(),
        }))
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Kind::Usage, message.into())
    }

    pub fn no_verdict(message: impl Into<String>) -> Self {
        Self::new(Kind::NoVerdict, message.into())
    }

    pub fn interrupted() -> Self {
        Self::new(Kind::Interrupted, "interrupted".into())
    }

    pub fn not_utf8(path: &str, NotUtf8 { line, column }: NotUtf8) -> Self {
        Self::usage(format!("`{path}` is not UTF-8"))
            .at(Place::position(path, line, column))
            .help("save the file as UTF-8")
    }

    pub fn help(mut self, next_step: impl Into<String>) -> Self {
        self.0.help = Some(next_step.into());
        self
    }

    pub fn detail(mut self, text: impl Into<String>) -> Self {
        self.0.detail = Some(text.into());
        self
    }

    pub fn at(mut self, place: Place) -> Self {
        self.0.place = place;
        self
    }

    /// Puts what was being done in front of the message.
    pub fn context(mut self, what: impl Display) -> Self {
        self.0.message = format!("{what}: {}", self.0.message);
        self
    }

    pub fn exit(&self) -> Exit {
        match self.kind {
            Kind::Usage => Exit::Usage,
            Kind::NoVerdict => Exit::NoVerdict,
            Kind::Interrupted => Exit::Interrupted,
        }
    }
}

impl Deref for Error {
    type Target = ErrorDetails;

    fn deref(&self) -> &ErrorDetails {
        &self.0
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Turns another crate's error into ours: `what` failed, then its own words.
pub trait Context<T> {
    fn or_usage<S: Display>(self, what: impl FnOnce() -> S) -> Result<T>;
    fn or_no_verdict<S: Display>(self, what: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn or_usage<S: Display>(self, what: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|cause| Error::usage(format!("{}: {cause:#}", what())))
    }

    fn or_no_verdict<S: Display>(self, what: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|cause| Error::no_verdict(format!("{}: {cause:#}", what())))
    }
}

/// Adds the next step to a failed result.
pub trait Help {
    fn help(self, next_step: impl Into<String>) -> Self;
}

impl<T> Help for Result<T> {
    fn help(self, next_step: impl Into<String>) -> Self {
        self.map_err(|error| error.help(next_step))
    }
}

/// An error with all its causes. The HTTP libraries keep the useful part in the innermost one.
pub fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}
