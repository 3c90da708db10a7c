//! Private keys, in the formats of the usual tools.

use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use super::credential::{Secret, is_placeholder};
use super::words::long_words;

pub(super) const KIND: &str = "a private key";

/// 32 bytes in base64, which no key is shorter than.
const SHORTEST: usize = 43;
/// How far the comments between a key's first line and its material may reach.
const HEADER_BYTES: usize = 400;
/// No key is longer.
const LONGEST: usize = 16 << 10;

/// What stands directly before the key in WireGuard's files, .NET's XML and a JWK.
const FIELDS: [&str; 3] = ["PrivateKey=", "<D>", "\"d\":\""];

pub(super) fn secret(span: Range<usize>) -> Secret {
    Secret { kind: KIND, span, doubt: None }
}

pub(super) fn find(text: &str) -> Vec<Secret> {
    let in_word = |byte: u8| is_base64(byte) || matches!(byte, b'-' | b'_');
    // The letter of an escape such as `\n` belongs to no word.
    let words = long_words(text.as_bytes(), SHORTEST, in_word)
        .map(|word| word.start + usize::from(text[..word.start].ends_with('\\'))..word.end);
    blocks(text)
        .into_iter()
        .chain(words.filter(|it| is_key(text, it.clone())))
        .map(secret)
        .collect()
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// The keys that follow a line of their own: PEM, PGP, SSH2, OpenVPN and PuTTY.
fn blocks(text: &str) -> Vec<Range<usize>> {
    let near = |start: usize, bytes: usize| &text[start..text.floor_char_boundary(start + bytes)];
    let armoured = text.match_indices("BEGIN ").filter_map(|(start, _)| {
        let (label, _) = near(start, 64).split_once("----")?;
        let is_private = label.contains("PRIVATE KEY") || label.contains("Static key");
        let body = text[start + label.len()..].trim_start_matches('-');
        (is_private && text[..start].trim_end().ends_with("----")).then_some((
            start,
            text.len() - body.len(),
            "----",
        ))
    });
    let putty = text.match_indices("Private-Lines:").map(|(at, _)| (at, at, "Private-MAC"));
    let keys = armoured.chain(putty).filter_map(|(start, body_start, end)| {
        let body = near(body_start, LONGEST).split(end).next()?;
        has_material(body).then_some(start..body_start + body.len())
    });
    keys.collect()
}

/// Code that only names a key's first line has no material after it, and a document cuts it short.
fn has_material(body: &str) -> bool {
    let is_random = |run: &Range<usize>| {
        let run = &body[run.clone()];
        run.contains(|it: char| it.is_ascii_digit()) && !is_placeholder(run)
    };
    let runs: Vec<_> = long_words(body.as_bytes(), 32, is_base64).filter(is_random).collect();
    let length: usize = runs.iter().map(Range::len).sum();
    let is_cut = length < 200 && (body.contains("...") || body.contains('…'));
    runs.first().is_some_and(|first| first.start < HEADER_BYTES) && length >= SHORTEST && !is_cut
}

/// Whether a word is a key by itself, or by the name of its field.
fn is_key(text: &str, span: Range<usize>) -> bool {
    let word = &text[span.clone()];
    let before = &text[text.floor_char_boundary(span.start.saturating_sub(24))..span.start];
    let before = before.replace(' ', "");
    let is_in_field = match FIELDS.iter().find(|field| before.ends_with(**field)) {
        Some(&"\"d\":\"") => text.contains("\"kty\""),
        Some(&"<D>") => text.contains("<Modulus>"),
        Some(_) => word.len() == SHORTEST && text[span.end..].starts_with('='),
        None => false,
    };
    if is_in_field || word.starts_with("AGE-SECRET-KEY-1") && word.len() >= 74 {
        return !is_placeholder(word);
    }
    // Whole groups of four, since the padding is not part of the word.
    let encoded = &word[..word.len().min(LONGEST) / 4 * 4];
    let Ok(mut bytes) = BASE64_STANDARD_NO_PAD.decode(encoded) else { return false };
    bytes.extend([0; 2]);
    // Kubernetes and CI variables hold a whole key file in base64.
    let holds_key = || str::from_utf8(&bytes).is_ok_and(|file| !find(file).is_empty());
    is_key_file(&bytes) || holds_key()
}

/// Whether the bytes are a whole private key, or a store with one.
pub(super) fn is_key_file(bytes: &[u8]) -> bool {
    /// The object identifiers of PKCS#12's bag for a key, and of Java's key protector.
    const KEY_BAG: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x02";
    const PROTECTOR: &[u8] = b"\x2b\x06\x01\x04\x01\x2a\x02\x11\x01\x01";
    /// That of PKCS#5, which encrypts a key.
    const PKCS5: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x05";
    let holds = |bytes: &[u8], id: &[u8]| bytes.windows(id.len()).any(|it| it == id);
    match bytes {
        // minisign, plain or encrypted, and signify.
        [b'E', b'd', 0, 0, b'B', b'2', ..] | [b'E', b'd', b'S', b'c', b'B', b'2', ..] => {
            bytes.len() >= 126
        }
        [b'E', b'd', b'B', b'K', ..] => bytes.len() >= 104,
        // OpenPGP's packet for a secret key: its length, version 4, a time, and RSA or a curve.
        [0x95 | 0xc5, _, _, 4, _, _, _, _, 1, 8 | 12 | 16, 0, ..]
        | [0x94 | 0xc5, _, 4, _, _, _, _, 19 | 22, 5..=9, 0x2a | 0x2b, ..] => true,
        [0xfe, 0xed, 0xfe, 0xed, ..] => holds(bytes, PROTECTOR),
        _ if bytes.starts_with(b"openssh-key-v1\0") => bytes.len() >= 200,
        // DER: PKCS#1, PKCS#8 and SEC 1 start with version 0 or 1, and PKCS#12 with 3.
        _ => match sequence(bytes) {
            Some([2, 1, 0, 2 | 0x30, ..] | [2, 1, 1, 4, 32..=66, ..]) => true,
            Some(store @ [2, 1, 3, 0x30, ..]) => holds(store, KEY_BAG),
            Some([0x30, _, 6, 9, algorithm @ ..]) => algorithm.starts_with(PKCS5),
            _ => false,
        },
    }
}

/// The content of the DER sequence that fills `bytes`, but for some padding.
fn sequence(bytes: &[u8]) -> Option<&[u8]> {
    let (length, content) = match bytes {
        [0x30, 0x82, high, low, rest @ ..] => (u16::from_be_bytes([*high, *low]), rest),
        [0x30, 0x81, length, rest @ ..] | [0x30, length @ 32..=0x7f, rest @ ..] => {
            (u16::from(*length), rest)
        }
        _ => return None,
    };
    matches!(content.len().checked_sub(length.into()), Some(0..=2)).then_some(content)
}
