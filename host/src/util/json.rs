//! JSON files that a0kit wrote and users keep: locks, reports and baselines.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::place::Source;

/// Parses a file whose `format` may be at most `newest`. `next_step` says how to get a whole one.
pub(crate) fn parse_stored<T: DeserializeOwned>(
    path: &str,
    bytes: Vec<u8>,
    newest: u32,
    next_step: &str,
) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = a0kit_text::decode(bytes).map_err(|bad| Error::not_utf8(path, bad))?;
    let explain = |error: serde_json::Error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        let place = Source::new(path, text.clone()).at(error.line() as u32, error.column() as u32);
        Error::usage(format!("`{path}` is damaged: {cause}")).at(place).help(next_step)
    };
    match serde_json::from_str(&text).map_err(explain)? {
        Versioned { format } if format > newest => Err(Error::usage(format!(
            "`{path}` has format {format}, and this a0kit reads up to {newest}"
        ))
        .help("upgrade a0kit")),
        _ => serde_json::from_str(&text).map_err(explain),
    }
}
