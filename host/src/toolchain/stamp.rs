//! The custom section at the end of a built component that says which source it came from.

use crate::util::digest::Digest;

/// The section's id, its size, and its name with the length in front. The digest follows as text.
const HEADER: &[u8] = b"\x00\x54\x0ca0kit:source";
const DIGEST_CHARS: usize = "sha256:".len() + 64;
const _: () = assert!(HEADER[1] as usize == HEADER.len() - 2 + DIGEST_CHARS);

pub(super) fn append(wasm: &mut Vec<u8>, source: Digest) {
    wasm.extend([HEADER, source.to_string().as_bytes()].concat());
}

pub(super) fn read(wasm: &[u8]) -> Option<Digest> {
    let (before, digest) = wasm.split_last_chunk::<DIGEST_CHARS>()?;
    str::from_utf8(digest).ok().filter(|_| before.ends_with(HEADER))?.parse().ok()
}
