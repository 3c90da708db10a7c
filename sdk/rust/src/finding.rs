//! One fault, with its place and its remedy.

use std::ops::Range;

use crate::ReadError;

/// One fault. Hand it to [`crate::Repo::report`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use = "a finding counts only once it is reported"]
pub struct Finding {
    pub message: String,
    pub help: Option<String>,
    pub path: Option<String>,
    pub place: Place,
    /// Why it is only a warning.
    pub lowered: Option<String>,
    /// Whether the text at its span is a secret.
    pub concealed: bool,
    pub edits: Vec<Edit>,
}

/// Where in its file a finding is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    WholeFile,
    /// Both count from 1.
    Position { line: u32, column: u32 },
    /// Bytes of [`crate::Repo::text`].
    Span(Range<usize>),
}

/// A replacement that `check --fix` may make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub path: String,
    /// Bytes of [`crate::Repo::text`].
    pub range: Range<usize>,
    pub replacement: String,
}

impl Finding {
    /// `message` says what is wrong and what a user would suffer.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// The finding for a file that had to be read and could not be.
    pub fn unreadable(path: &str, error: &ReadError) -> Self {
        let finding = Self::new(format!("`{path}` {}", error.predicate())).at(path, 1, 1);
        match *error {
            ReadError::NotUtf8((line, column)) => {
                finding.at(path, line, column).help("save the file as UTF-8")
            }
            ReadError::TooLarge(_) => finding.help("shrink it, or raise `limits.file_bytes`"),
            _ => finding.help("put a readable, regular file there"),
        }
    }

    /// The next step for the author.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Places it on a whole file.
    pub fn in_file(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), place: Place::WholeFile, ..self }
    }

    /// Places it at a line and a column, both counted from 1.
    pub fn at(self, path: impl Into<String>, line: u32, column: u32) -> Self {
        Self { place: Place::Position { line, column }, ..self.in_file(path) }
    }

    /// Places it on a range of bytes of [`crate::Repo::text`].
    pub fn span(self, path: impl Into<String>, range: Range<usize>) -> Self {
        Self { place: Place::Span(range), ..self.in_file(path) }
    }

    /// Lowers it to a warning, and says why.
    pub fn lower(self, reason: impl Into<String>) -> Self {
        Self { lowered: Some(reason.into()), ..self }
    }

    /// Declares the text at its span a secret, which is then masked all over the report.
    pub fn conceal(self) -> Self {
        Self { concealed: true, ..self }
    }

    /// Adds an edit that is safe to apply unasked.
    pub fn edit(
        mut self,
        path: impl Into<String>,
        range: Range<usize>,
        replacement: impl Into<String>,
    ) -> Self {
        self.edits.push(Edit { path: path.into(), range, replacement: replacement.into() });
        self
    }
}

impl ReadError {
    /// Completes a sentence whose subject is the file.
    pub fn predicate(&self) -> String {
        match self {
            Self::NotFound => "does not exist".into(),
            Self::Link(target) => format!("is a symbolic link to `{target}`"),
            Self::NotAFile => "is not a regular file".into(),
            Self::TooLarge(limit) => format!("is larger than the limit of {limit} bytes"),
            Self::NotUtf8(_) => "is not UTF-8".into(),
            Self::Other(why) => format!("cannot be read: {why}"),
        }
    }
}
