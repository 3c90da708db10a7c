//! Credentials in a file that is not text, such as a database.

use super::credential::Secret;
use super::keys;
use super::tokens::{self, Boundary};
use super::words::long_words;

/// Text has no control characters but white space and escapes, unless it is UTF-16.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    !a0kit_sdk::is_utf16(bytes) && bytes.iter().any(|&byte| byte < b'\t')
}

/// Their spans mean nothing.
pub(super) fn find(bytes: &[u8], illustration: bool) -> Vec<Secret> {
    let mut secrets = Vec::from_iter(keys::is_key_file(bytes).then(|| keys::secret(0..0)));
    let is_text = |byte: u8| byte == 0 || byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let mut text = String::new();
    for run in long_words(bytes, tokens::SHORTEST, is_text) {
        let run = String::from_utf8_lossy(&bytes[run]);
        text.extend([&run, "\n"]);
        // In UTF-16 and UTF-32, one or three NULs follow each letter.
        if run.contains('\0') {
            text.extend(run.split("\0\0\0\0").flat_map(|it| it.split('\0').chain(["\n"])));
        }
    }
    secrets.extend(keys::find(&text));
    secrets.extend(tokens::find(&text, illustration, Boundary::None));
    secrets
}
