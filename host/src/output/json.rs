//! The report itself.

use std::io::{self, Write};

use serde::Serialize;

use crate::report::Report;
use crate::util::escape::is_unsafe;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_value(report, out)
}

pub(super) fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(&mut *out), value)?;
    writeln!(out)
}

/// Spells with `\u` what JSON allows in a string but a terminal or a CI runner would obey.
/// serde_json hands over each stretch of a string in one piece.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.iter().any(|&byte| byte == b'#' || byte > b'~') {
            return self.0.write(bytes);
        }
        let text = String::from_utf8_lossy(bytes);
        for (offset, c) in text.char_indices() {
            let opens_command =
                text[offset..].starts_with("##[") || text[offset..].starts_with("##vso[");
            match opens_command || is_unsafe(c) {
                true => write!(self.0, "\\u{:04x}", u32::from(c))?,
                false => self.0.write_all(c.encode_utf8(&mut [0; 4]).as_bytes())?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
