//! Progress, on standard error. Results go to standard output, which only `output` writes to.

use std::io::{self, Write};

use crate::util::escape::plain;
use crate::util::secrets;

/// Writes one line. Nobody may be reading any more.
pub(crate) fn note(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", plain(&secrets::mask(line)));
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
