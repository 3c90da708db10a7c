//! Credentials that can be told by their shape.

use super::credential::{Secret, is_placeholder};
use super::words::long_words;

/// What stands before a token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Boundary {
    /// In text, a token starts a word.
    Word,
    /// A binary file may store it directly after other letters, such as the column before.
    None,
}

/// A kind of token that starts with a fixed prefix.
struct Shape {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// The longest run of letters and digits after the prefix is at least this long, which no
    /// name made of words is.
    run: usize,
}

const SHAPES: [Shape; 13] = [
    Shape { kind: "an API key", prefixes: &["sk-proj-", "sk-ant-", "sk-or-"], run: 20 },
    Shape { kind: "an API key", prefixes: &["sk-", "gsk_", "xai-", "pplx-", "nvapi-"], run: 20 },
    Shape { kind: "a GitHub token", prefixes: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], run: 30 },
    Shape { kind: "a GitHub token", prefixes: &["github_pat_"], run: 22 },
    Shape { kind: "a GitLab token", prefixes: &["glpat-"], run: 12 },
    Shape { kind: "a Slack token", prefixes: &["xoxb-", "xoxp-", "xoxa-", "xapp-"], run: 20 },
    Shape { kind: "a Stripe key", prefixes: &["sk_live_", "rk_live_"], run: 20 },
    Shape { kind: "a Hugging Face token", prefixes: &["hf_"], run: 34 },
    Shape { kind: "an npm token", prefixes: &["npm_"], run: 36 },
    Shape { kind: "a PyPI token", prefixes: &["pypi-AgE"], run: 30 },
    Shape { kind: "a Tavily key", prefixes: &["tvly-"], run: 28 },
    Shape { kind: "a Google OAuth secret", prefixes: &["GOCSPX-"], run: 12 },
    Shape { kind: GOOGLE_KEY, prefixes: &["AIzaSy"], run: 12 },
];

const WEB_TOKEN: &str = "a signed web token";
const GOOGLE_KEY: &str = "a Google API key";
/// No token is shorter, so most words need no second look.
pub(super) const SHORTEST: usize = 20;
/// The start of the payload that JWT tutorials share: `{"sub":"1234567890"`.
const TUTORIAL_JWT: &str = ".eyJzdWIiOiIxMjM0NTY3ODkw";

/// With `illustration`, values that look made up are let through too.
pub(super) fn find(text: &str, illustration: bool, boundary: Boundary) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = Vec::new();
    for word in long_words(text.as_bytes(), SHORTEST, in_token) {
        if secrets.last().is_some_and(|last| last.span.contains(&word.start)) {
            continue;
        }
        let starting_at =
            |start: usize| Some((start, token(&text[..start], &text[start..], word.end - start)?));
        let inside = || match boundary {
            // The letter of an escape such as `\n` belongs to no word.
            Boundary::Word => text[..word.start].ends_with('\\').then_some(1),
            Boundary::None => prefix_inside(&text[word.clone()]),
        };
        let found = starting_at(word.start).or_else(|| starting_at(word.start + inside()?));
        let Some((start, (kind, length))) = found else { continue };
        let value = &text[start..start + length];
        if !(is_placeholder(value) || illustration && looks_invented(value)) {
            let doubt = match kind {
                GOOGLE_KEY => Some("some Google keys are meant to be public"),
                WEB_TOKEN if illustration => {
                    Some("documents often show a token that opens nothing")
                }
                _ => None,
            };
            secrets.push(Secret { kind, span: start..start + length, doubt });
        }
    }
    secrets
}

/// Where a prefix stands in a word. Short prefixes and long words would meet by chance.
fn prefix_inside(word: &str) -> Option<usize> {
    let prefixes = SHAPES.iter().flat_map(|shape| shape.prefixes).filter(|it| it.len() > 3);
    let is_worth_it = word.len() <= 400 && word.contains(['_', '-']);
    is_worth_it.then(|| prefixes.filter_map(|prefix| word.find(prefix)).min())?
}

fn in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// The kind and the length of the token that `rest` starts with. Its first word is `length` long.
fn token(before: &str, rest: &str, length: usize) -> Option<(&'static str, usize)> {
    let (word, after) = rest.split_at(length);
    if word.starts_with("eyJ") {
        return web_token(rest).map(|length| (WEB_TOKEN, length));
    }
    let bot_id =
        before.strip_suffix(':').map(|id| id.bytes().rev().take_while(u8::is_ascii_digit).count());
    if word.starts_with("AA") && length == 35 && bot_id.is_some_and(|digits| digits >= 8) {
        return Some(("a Telegram bot token", length));
    }
    // Base64 data falls into words at `+` and `/`, and sooner or later one looks like a key.
    if before.ends_with(['+', '/']) && after.starts_with(['+', '/']) {
        return None;
    }
    let is_capitals =
        || word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    if length == 20 && word.starts_with("AKIA") && is_capitals() {
        return Some(("an AWS access key", length));
    }
    let fits = |shape: &&Shape| {
        let body = shape.prefixes.iter().find_map(|prefix| word.strip_prefix(prefix));
        body.is_some_and(|body| body.split(['-', '_']).any(|run| run.len() >= shape.run))
    };
    SHAPES.iter().find(fits).map(|shape| (shape.kind, length))
}

/// The length of the header, payload and signature that `text` starts with.
fn web_token(text: &str) -> Option<usize> {
    let mut parts = text.as_bytes().split(|&byte| !in_token(byte));
    let (header, payload, signature) =
        (parts.next()?.len(), parts.next()?.len(), parts.next()?.len());
    let is_signed = text[header..].starts_with(".eyJ")
        && text[header + 1 + payload..].starts_with('.')
        && signature >= 10;
    (is_signed && !text[header..].starts_with(TUTORIAL_JWT))
        .then_some(header + payload + signature + 2)
}

/// Whether `value` repeats one character or counts up, as `aaaaaa` and `abc123def456` do.
fn looks_invented(value: &str) -> bool {
    let steps =
        value.as_bytes().windows(2).filter(|pair| matches!(pair[1].wrapping_sub(pair[0]), 0 | 1));
    steps.count() * 3 > value.len()
}
