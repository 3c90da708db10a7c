//! What an archive holds. Its kind is known by its first bytes, since a wheel or a `.jar` is a zip.

use std::io::Read;

use a0kit_sdk::{ReadError, Repo};
use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use lzma_rust2::XzReader;
use ruzstd::decoding::StreamingDecoder;
use serde::Deserialize;

/// The start of a member's header in a zip, and the length of the header's fixed part.
const ZIP_MEMBER: &[u8] = b"PK\x03\x04";
const ZIP_HEADER_BYTES: usize = 30;
const STORED: usize = 0;
const DEFLATED: usize = 8;
/// A `.tar.gz` in a wheel in a zip is four deep.
const MOST_DEPTH: u32 = 8;

/// The part of the setting `limits` that bounds what is unpacked.
#[derive(Default, Deserialize)]
struct Limits {
    file_bytes: Option<u64>,
}

struct Unpacker<F> {
    visit: F,
    limit: u64,
    unpacked: u64,
    depth: u32,
}

/// Calls `visit` with the name and content of each member, at any depth. A damaged member gives
/// what precedes the damage, which is all that anybody else can get from it.
pub(super) fn each_member(
    repo: &Repo,
    path: &str,
    bytes: &[u8],
    visit: impl FnMut(&str, &[u8]),
) -> Result<(), ReadError> {
    let limits: Limits = repo.setting("limits").ok().flatten().unwrap_or_default();
    let limit = limits.file_bytes.unwrap_or(32 << 20);
    Unpacker { visit, limit, unpacked: 0, depth: 0 }.open(path, bytes)
}

impl<F: FnMut(&str, &[u8])> Unpacker<F> {
    fn open(&mut self, name: &str, bytes: &[u8]) -> Result<(), ReadError> {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        match bytes {
            [0x1f, 0x8b, ..] => self.decompress(stem, MultiGzDecoder::new(bytes)),
            [b'B', b'Z', b'h', ..] => self.decompress(stem, MultiBzDecoder::new(bytes)),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => self.decompress(stem, XzReader::new(bytes, true)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => self.zstd(stem, bytes),
            [b'7', b'z', 0xbc, 0xaf, ..] => Err(closed("a 7z archive")),
            [b'R', b'a', b'r', b'!', 0x1a, ..] => Err(closed("a RAR archive")),
            _ if bytes.starts_with(ZIP_MEMBER) || name.ends_with(".zip") => self.zip(bytes),
            _ if bytes.get(257..262) == Some(b"ustar") => self.tar(bytes),
            _ => Ok(()),
        }
    }

    fn member(&mut self, name: &str, content: &[u8]) -> Result<(), ReadError> {
        if self.depth == MOST_DEPTH {
            return Err(closed("too many archives inside each other"));
        }
        (self.visit)(name, content);
        self.depth += 1;
        let opened = self.open(name, content);
        self.depth -= 1;
        opened
    }

    fn decompress(&mut self, name: &str, decoder: impl Read) -> Result<(), ReadError> {
        let mut content = Vec::new();
        let room = self.limit.saturating_sub(self.unpacked);
        _ = decoder.take(room.saturating_add(1)).read_to_end(&mut content);
        self.unpacked += content.len() as u64;
        self.member(name, &content)?;
        if self.unpacked > self.limit { Err(ReadError::TooLarge(self.limit)) } else { Ok(()) }
    }

    fn zstd(&mut self, name: &str, mut frames: &[u8]) -> Result<(), ReadError> {
        while !frames.is_empty() {
            let decoder = StreamingDecoder::new(&mut frames);
            self.decompress(name, decoder.map_err(|_| closed("unusual Zstandard data"))?)?;
        }
        Ok(())
    }

    fn tar(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        for entry in tar::Archive::new(bytes).entries().into_iter().flatten().flatten() {
            let (name, mut content) = (entry.path_bytes().into_owned(), Vec::new());
            // A sparse member can be far larger than the archive.
            _ = entry.take(bytes.len() as u64).read_to_end(&mut content);
            self.member(&String::from_utf8_lossy(&name), &content)?;
        }
        Ok(())
    }

    /// Goes by the members' own headers, because a zip's index need not list all that it holds.
    fn zip(&mut self, mut rest: &[u8]) -> Result<(), ReadError> {
        while let Some(ZipMember { name, method, is_encrypted, size, data }) = next_member(rest) {
            let name = String::from_utf8_lossy(name);
            rest = match method {
                _ if is_encrypted => return Err(closed("an encrypted zip")),
                STORED => {
                    let (content, after) = data.split_at(size.min(data.len()));
                    self.member(&name, content)?;
                    after
                }
                DEFLATED => {
                    let mut decoder = DeflateDecoder::new(data);
                    self.decompress(&name, &mut decoder)?;
                    decoder.into_inner()
                }
                _ => return Err(closed("a zip with an unusual compression")),
            };
        }
        Ok(())
    }
}

fn closed(what: &str) -> ReadError {
    ReadError::Other(format!("a0kit cannot look into {what}"))
}

struct ZipMember<'a> {
    name: &'a [u8],
    method: usize,
    is_encrypted: bool,
    /// Zero if the zip was written as a stream.
    size: usize,
    /// All that follows the header.
    data: &'a [u8],
}

fn next_member(zip: &[u8]) -> Option<ZipMember<'_>> {
    (0..zip.len()).filter(|&at| zip[at..].starts_with(ZIP_MEMBER)).find_map(|at| {
        let (header, rest) = zip[at..].split_at_checked(ZIP_HEADER_BYTES)?;
        let field = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let (name, rest) = rest.split_at_checked(field(26))?;
        let (is_encrypted, size) = (field(6) & 1 == 1, field(18) | field(20) << 16);
        Some(ZipMember { name, method: field(8), is_encrypted, size, data: rest.get(field(28)..)? })
    })
}
