//! Progress, on standard error. Results go to standard output, which only `output` writes to.

use std::io::{self, IsTerminal, Write};

use crate::util::escape::plain;
use crate::util::secrets;

/// Writes one line. Nobody may be reading any more.
pub(crate) fn note(line: &str) {
    reveal(&secrets::mask(line));
}

/// Writes one line with its secret, which the user has asked for.
pub(crate) fn reveal(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", plain(line));
}

/// Clears the screen of a terminal. A log keeps everything.
pub(crate) fn clear() {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\x1b[H\x1b[2J");
    }
}

/// Takes whole entries of the log.
pub(crate) struct Log;

impl Write for Log {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        note(String::from_utf8_lossy(entry).trim_end());
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
