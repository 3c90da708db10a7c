//! Renders a report, or an error, for its reader.

pub mod bundle;
pub mod catalogue;

use std::io::{self, Write};

use crate::error::{Context, Error, Result};
use crate::report::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Json,
}

/// Writes the report to standard output.
pub fn print_report(report: &Report, _format: Format) -> Result<()> {
    print(&(serde_json::to_string_pretty(report).or_no_verdict(|| "cannot write JSON")? + "\n"))
}

/// Writes to standard output. A reader that has gone away, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    match anstream::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.or_no_verdict(|| "cannot write to standard output"),
    }
}

/// Writes one line of progress to standard error.
pub fn note(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", plain(line));
}

pub fn print_error(error: &Error) {
    let mut stderr = anstream::stderr();
    let _ = writeln!(stderr, "error: {}\n --> {}", plain(&error.message), error.place);
    for line in [&error.detail, &error.help].into_iter().flatten() {
        let _ = writeln!(stderr, "{}", plain(line));
    }
}

/// Text from a plugin or a guest, with nothing left in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// A patch goes into a pipe byte for byte, so that it applies, and to a terminal as plain text.
pub fn print_patch(patch: &str) -> Result<()> {
    match io::IsTerminal::is_terminal(&io::stdout()) {
        true => print(&plain(&patch.replace("\r\n", "\n"))),
        false => {
            io::stdout().write_all(patch.as_bytes()).or_no_verdict(|| "cannot write the patch")
        }
    }
}
