//! The ways in which programs spell a value when they print it.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const URL_PART: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// Python's `quote`.
const URL_PATH: &AsciiSet = &URL_PART.remove(b'/');
/// JavaScript's `encodeURIComponent`.
const URI_COMPONENT: &AsciiSet =
    &URL_PART.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');

/// With `value` itself, and with repeats.
pub(super) fn of(value: &str) -> impl Iterator<Item = String> {
    let in_url = |kept| utf8_percent_encode(value, kept).to_string();
    let in_python = value.replace('\\', "\\\\");
    let in_html = value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let escaped = [
        value.into(),
        in_json(value),
        in_json(&in_json(value)),
        in_ascii(&in_json(value)),
        in_python.replace('\'', "\\'"),
        in_python,
        in_html.replace('"', "&quot;").replace('\'', "&#x27;"),
        in_html,
        in_url(URL_PART),
        in_url(URL_PART).replace("%20", "+"),
        in_url(URL_PATH),
        in_url(URI_COMPONENT),
        percent_decode_str(value).decode_utf8_lossy().into(),
    ];
    escaped.into_iter().chain(in_base64(value.as_bytes()))
}

fn in_json(value: &str) -> String {
    let quoted = serde_json::Value::from(value).to_string();
    quoted[1..quoted.len() - 1].into()
}

/// As Python's `json.dumps` has it.
fn in_ascii(json: &str) -> String {
    let spell = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(spell).collect()
}

/// Alone, and at each of the three offsets at which it can stand in a longer text.
fn in_base64(value: &[u8]) -> impl Iterator<Item = String> {
    let inner = (0..3).filter_map(|skipped| value.get(skipped..));
    let parts = inner.map(|rest| &rest[..rest.len() / 3 * 3]).chain([value]);
    parts.filter(|part| part.len() >= 6).map(|part| BASE64_STANDARD.encode(part))
}
