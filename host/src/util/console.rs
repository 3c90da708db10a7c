//! Progress, on standard error. Results go to standard output, which only `output` writes to.

use std::io::Write;

use crate::util::escape::plain;

/// Writes one line. Nobody may be reading any more.
pub fn note(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", plain(line));
}
