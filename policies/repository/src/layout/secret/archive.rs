//! What a zip or gzip file holds.

use std::io::Read;

use a0kit_sdk::{ReadError, Repo};
use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use serde::Deserialize;
use syntax::paths;

/// The start of a member's header in a zip, and the length of the header's fixed part.
const MEMBER: &[u8] = b"PK\x03\x04";
const HEADER_BYTES: usize = 30;
const DEFLATED: usize = 8;

/// The part of the setting `limits` that bounds what is unpacked.
#[derive(Default, Deserialize)]
struct Limits {
    file_bytes: Option<u64>,
}

/// Calls `visit` with the name and content of each compressed member. A damaged member gives what
/// precedes the damage, which is all that anybody else can get from it.
pub(super) fn each_member(
    repo: &Repo,
    path: &str,
    bytes: &[u8],
    mut visit: impl FnMut(&str, &[u8]),
) -> Result<(), ReadError> {
    let limits: Limits = repo.setting("limits").ok().flatten().unwrap_or_default();
    let limit = limits.file_bytes.unwrap_or(32 << 20);
    let mut left = limit;
    let mut unpack = |name: &str, member: &mut dyn Read| {
        let mut content = Vec::new();
        _ = member.take(left.saturating_add(1)).read_to_end(&mut content);
        visit(name, &content);
        left = left.checked_sub(content.len() as u64).ok_or(ReadError::TooLarge(limit))?;
        Ok(())
    };
    match &*paths::extension(path) {
        "gz" | "tgz" => unpack(path.trim_end_matches(".gz"), &mut MultiGzDecoder::new(bytes)),
        "zip" => {
            let mut rest = bytes;
            while let Some((name, data)) = next_deflated(rest) {
                let mut member = DeflateDecoder::new(data);
                unpack(&String::from_utf8_lossy(name), &mut member)?;
                rest = member.into_inner();
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// The name of the first compressed member, and all that follows its header.
fn next_deflated(zip: &[u8]) -> Option<(&[u8], &[u8])> {
    (0..zip.len()).filter(|&at| zip[at..].starts_with(MEMBER)).find_map(|at| {
        let (header, rest) = zip[at..].split_at_checked(HEADER_BYTES)?;
        let field = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let (method, name_bytes, extra_bytes) = (field(8), field(26), field(28));
        let (name, rest) = rest.split_at_checked(name_bytes).filter(|_| method == DEFLATED)?;
        Some((name, rest.get(extra_bytes..)?))
    })
}
