//! Renders a report, or an error, for its reader.

pub(crate) mod audit;
pub(crate) mod bundle;
pub(crate) mod catalogue;
mod diagnostic;
mod earlier;
mod fleet;
mod github;
mod html;
mod human;
mod json;
mod junit;
pub(crate) mod machine;
mod markdown;
mod problem;
mod sarif;
mod summary;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anstream::adapter::strip_str;
use anstream::{AutoStream, StripStream};
pub(crate) use summary::count;

use self::problem::Problem;
use crate::artifacts::{Artifacts, HTML_REPORT, JSON_REPORT, reports};
use crate::error::{Context, Error, Result};
use crate::report::{Report, masked};
use crate::util::choice::choice;
use crate::util::destination::Destination;
use crate::util::escape::plain;
use crate::util::secrets;

choice! {
    #[derive(Default)]
    Format {
        /// Each finding with its source line, and a summary
        #[default]
        Human,
        /// The whole report, from which the others are rendered
        Json,
        /// SARIF 2.1.0, for code scanning
        Sarif,
        /// JUnit XML, for test dashboards
        Junit,
        /// Annotations in GitHub Actions
        Github,
        /// A job summary
        Markdown,
        /// One self-contained page, with screenshots
        Html,
    }
}

impl Format {
    /// Every report passes here, and so has its secrets masked.
    fn write(self, report: &Report, out: impl Write) -> io::Result<()> {
        let write = match self {
            Self::Human => human::write,
            Self::Json => json::write,
            Self::Sarif => sarif::write,
            Self::Junit => junit::write,
            Self::Github => github::write,
            Self::Markdown => markdown::write,
            Self::Html => html::write,
        };
        let mut out = BufWriter::with_capacity(64 << 10, out);
        write(&masked(report).map_err(io::Error::other)?, &mut out)?;
        out.flush()
    }
}

/// Writes the report to standard output.
pub(crate) fn print_report(report: &Report, format: Format) -> Result<()> {
    printed(match format {
        Format::Human => {
            // Stripped straight into standard output, it would take a system call for each line.
            let mut text = AutoStream::new(Vec::new(), AutoStream::choice(&io::stdout()));
            format
                .write(report, &mut text)
                .and_then(|()| io::stdout().write_all(&text.into_inner()))
        }
        _ => format.write(report, io::stdout().lock()),
    })
}

/// The report as a file would hold it.
fn render(report: &Report, format: Format) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let written = match format {
        Format::Human => format.write(report, StripStream::new(&mut bytes)),
        _ => format.write(report, &mut bytes),
    };
    written.or_no_verdict(|| "cannot render the report").map(|()| bytes)
}

/// Writes the report to a file that is new or holds an earlier report.
pub(crate) fn write_report(report: &Report, format: Format, path: &Path) -> Result<()> {
    // All other formats are rendered from the JSON, so none of them may take its place.
    let is_json = format == Format::Json;
    let kind = if is_json { "a report of a0kit's" } else { "a report that a0kit rendered" };
    let is_earlier =
        |text: String| earlier::is_rendered(&text) || is_json && reports::is_json(&text);
    let destination =
        Destination::new(path, kind, |old| a0kit_text::decode(old).is_ok_and(is_earlier))?;
    destination.write(render(report, format)?)
}

/// Saves the report beside its evidence.
pub(crate) fn save_report(report: &Report, folder: &Artifacts) -> Result<()> {
    folder.save(JSON_REPORT, render(report, Format::Json)?)?;
    folder.save(HTML_REPORT, render(report, Format::Html)?).map(drop)
}

/// Writes to standard output, with colours only on a terminal.
pub(crate) fn print(text: &str) -> Result<()> {
    printed(anstream::stdout().lock().write_all(text.as_bytes()))
}

/// Writes another program's log, without its colours and its secrets.
pub(crate) fn print_log(log: &str) -> Result<()> {
    print(&plain(&secrets::mask(strip_str(log).to_string())))
}

/// But for its secrets, a patch goes into a pipe byte for byte, so that it applies. A terminal gets
/// it as plain text.
pub(crate) fn print_patch(patch: &str) -> Result<()> {
    let patch = secrets::mask(patch);
    match io::stdout().is_terminal() {
        true => print(&plain(&patch)),
        false => printed(io::stdout().write_all(patch.as_bytes())),
    }
}

/// A reader that has gone away, such as `head`, is no error.
fn printed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.or_no_verdict(|| "cannot write to standard output"),
    }
}

pub(crate) fn print_error(error: &Error) {
    let error = masked(error).unwrap_or_else(|why| why);
    let _ = writeln!(anstream::stderr(), "{}", diagnostic::render(&Problem::of_error(&error)));
}
