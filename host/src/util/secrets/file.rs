//! Secrets in a file of evidence, which must still open afterwards.

use std::io::{self, Cursor, Write};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde_json::Value;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::json::mask_json;
use super::known;
use super::text::mask;
use crate::util::files::read_capped;

/// A hook's zip may hold Playwright's traces, which are zips too.
const ARCHIVE_DEPTH: u32 = 2;
const ENTRY_BYTES: u64 = 1 << 30;

/// In binary data, a shorter match may be chance.
const SHORTEST_IN_BINARY: usize = 8;

/// Takes text, JSON, lines of JSON, a zip, gzip or anything else. A file without secrets stays the same.
pub(crate) fn mask_file(bytes: &[u8]) -> Vec<u8> {
    mask_nested(bytes, ARCHIVE_DEPTH)
}

fn mask_nested(bytes: &[u8], depth: u32) -> Vec<u8> {
    if depth > 0
        && bytes.starts_with(b"PK\x03\x04")
        && let Ok(zip) = mask_zip(bytes, depth - 1)
    {
        return zip;
    }
    if depth > 0
        && bytes.starts_with(b"\x1f\x8b")
        && let Ok(gzip) = mask_gzip(bytes, depth - 1)
    {
        return gzip;
    }
    match str::from_utf8(bytes) {
        Ok(text) => mask_text(text).into(),
        Err(_) if bytes.contains(&0) => mask_binary(bytes),
        Err(_) => (bytes.utf8_chunks())
            .flat_map(|chunk| [mask(chunk.valid()).as_bytes(), chunk.invalid()].concat())
            .collect(),
    }
}

fn mask_zip(bytes: &[u8], depth: u32) -> ZipResult<Vec<u8>> {
    let mut original = ZipArchive::new(Cursor::new(bytes))?;
    let (mut copy, mut has_changed) = (ZipWriter::new(Cursor::new(Vec::new())), false);
    for index in 0..original.len() {
        let entry = original.by_index(index)?;
        let (name, size) = (entry.name()?.into_owned(), entry.size());
        let content = read_capped(entry, size, ENTRY_BYTES)?;
        let masked = mask_nested(&content, depth);
        if masked == content {
            copy.raw_copy_file(original.by_index_raw(index)?)?;
        } else {
            has_changed = true;
            copy.start_file(name, SimpleFileOptions::default())?;
            copy.write_all(&masked)?;
        }
    }
    Ok(if has_changed { copy.finish()?.into_inner() } else { bytes.into() })
}

fn mask_gzip(bytes: &[u8], depth: u32) -> io::Result<Vec<u8>> {
    let content = read_capped(MultiGzDecoder::new(bytes), 0, ENTRY_BYTES)?;
    let masked = mask_nested(&content, depth);
    if masked == content {
        return Ok(bytes.into());
    }
    let mut copy = GzEncoder::new(Vec::new(), Compression::fast());
    copy.write_all(&masked)?;
    copy.finish()
}

fn mask_text(text: &str) -> String {
    let is_json = |line: &str| parse(line).is_some();
    if let Some(json) = mask_document(text) {
        json
    } else if text.lines().next().is_some_and(is_json) {
        let lines = text.split_inclusive('\n');
        lines.map(|line| mask_document(line).unwrap_or_else(|| mask(line))).collect()
    } else {
        mask(text)
    }
}

fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().filter(|it: &Value| it.is_object() || it.is_array())
}

/// None unless it is JSON.
fn mask_document(text: &str) -> Option<String> {
    let original = parse(text)?;
    let mut masked = original.clone();
    mask_json(&mut masked);
    let (json, line_end) = text.split_at(text.trim_end().len());
    Some(match (masked == original, json.contains('\n')) {
        (true, _) => text.into(),
        (false, true) => format!("{masked:#}{line_end}"),
        (false, false) => format!("{masked}{line_end}"),
    })
}

fn mask_binary(bytes: &[u8]) -> Vec<u8> {
    let mut masked = bytes.to_vec();
    let secrets = known::find(bytes).into_iter().filter(|it| it.len() >= SHORTEST_IN_BINARY);
    secrets.for_each(|secret| masked[secret].fill(b'*'));
    masked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_json_stay_json() {
        known::add("314159");
        let trace = r#"{"time":314159,"text":"pin 314159","headers":[{"name":"Cookie","value":"a=b"}]}
{"cookies":[{"name":"id","value":"abc"}],"auth":{"user":"me","password":"a\\"}}
"#;
        let masked = r#"{"time":314159,"text":"pin ******","headers":[{"name":"Cookie","value":"***"}]}
{"cookies":[{"name":"id","value":"***"}],"auth":{"user":"me","password":"**"}}
"#;
        assert_eq!(String::from_utf8(mask_file(trace.as_bytes())).unwrap(), masked);
    }
}
