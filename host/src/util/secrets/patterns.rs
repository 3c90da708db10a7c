//! Finds the secrets in a text that give themselves away, by their shape or by a name beside them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::names::{holds_secret, is_among, is_placeholder, is_variable, looks_random};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// YAML, `.env` or a command, where a bare word after a name is its value.
    Config,
    /// Anything, so that such a word may be code or prose.
    Unknown,
}

/// Each alternative has one group, which is the secret.
const SHAPES: &str = r#"(?x-u)
    (?:\b|\\n) (?<token> (?: sk- | gsk_ | xai- | pplx- | nvapi- | gh[pousr]_ | github_pat_ | glpat-
        | xox[abprs]- | xapp- | [sr]k_live_ | hf_ | npm_ | pypi-AgE | tvly- | GOCSPX- | AIzaSy
        | AKIA ) [\w-]+ )
    | \d : (?<telegram> AA [\w-]+ )
    | (?<signed> (?: eyJ | \.eJ ) [\w-]+ \. [\w-]+ \. [\w-]+ )
    | (?: hooks\.slack\.com/services | /api/webhooks ) / (?<webhook> [\w/-]+ )
    | PRIVATE\ KEY (?:\ BLOCK)? ----- (?<pem> (?: [\w\s+/=\\:,."'] | -\w )+ )
    | \b (?<minisign> RW (?: RTY0 | QAAE ) Iy [\w+/=]+ )
    | \b (?: [Bb]earer | Basic ) \ + (?<bearer> [\w.~+/=-]+ )
    | :// (?u: [^\s/:@"']* : (?<password> [^\s/"]+ ) | (?<user> [\w-]+ ) ) @
    | \b curl \ (?u: .*? \ (?: -u | --user ) [\ =]? ["']? [^\s:]+ : (?<curl> [^\s"']+ ) )
    | \b (?: login | sshpass ) (?u: (?: \ [^\s;&|]+ )*? \ -p \ ? ["']? (?<login> [^\s"']+ ) )
    | \b (?: mysql\w* | mariadb ) (?u: (?: \ [^\s;&|]+ )*? \ -p ["']? (?<mysql> [^\s"']+ ) )
    | \b echo \ (?u: ["']? (?<piped> [^\s"']+ ) ["']? \ * \| [^\n|]* (?: --password-stdin | --with-token ) )
"#;

/// The end of a name that is worth a closer look.
const NAME_ENDS: &str =
    r"(?i-u)(?:key|pass|pw|secret|token|pat|auth|cred|cookie|dsn|webhook|salt|sig|session)[\w-]*";

/// These keep the search linear in a long line.
const NAME_BYTES: usize = 100;
const VALUE_BYTES: usize = 4096;

#[expect(clippy::expect_used, reason = "the tests compile both, and masking must not be skipped")]
static PATTERNS: LazyLock<[Regex; 2]> =
    LazyLock::new(|| [SHAPES, NAME_ENDS].map(|it| Regex::new(it).expect("a valid pattern")));

pub(super) fn find(text: &str, syntax: Syntax) -> impl Iterator<Item = Range<usize>> {
    let [shapes, name_ends] = &*PATTERNS;
    let shaped = shapes.captures_iter(text).filter_map(|found| {
        let mut groups = shapes.capture_names().flatten();
        let (kind, group) = groups.find_map(|kind| Some((kind, found.name(kind)?)))?;
        fits(kind, group.as_str()).then(|| group.range())
    });
    shaped.chain(name_ends.find_iter(text).filter_map(move |it| named(text, it.range(), syntax)))
}

/// Tells a secret from words that merely start like one.
fn fits(kind: &str, value: &str) -> bool {
    let runs = value.split(|c: char| !c.is_ascii_alphanumeric());
    let longest_run = runs.map(str::len).max().unwrap_or(0);
    match kind {
        "password" | "curl" | "login" | "mysql" | "piped" => !is_placeholder(value),
        "bearer" => looks_random(value) || (value.len() >= 8 && value.ends_with('=')),
        "pem" => longest_run >= 24,
        "telegram" => value.len() == 35,
        "user" => value.len() >= 16 && looks_random(value),
        _ => longest_run >= 12 && value.contains(|c: char| c.is_numeric() || c.is_uppercase()),
    }
}

/// The value after the name that ends in `name_end`, if it is a secret.
fn named(text: &str, name_end: Range<usize>, syntax: Syntax) -> Option<Range<usize>> {
    let near =
        &text[text.ceil_char_boundary(name_end.start.saturating_sub(NAME_BYTES))..name_end.end];
    let before = near.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
    let name = &near[before.len()..];
    let end = text.floor_char_boundary(name_end.end + VALUE_BYTES);
    let after = &text[name_end.end..end];

    let is_flag = name.starts_with("--") || name.starts_with("_auth");
    let closed = after.trim_start_matches(['\\', '"', '\'', ']']).trim_start_matches(' ');
    let (separator, rest) = match closed.split_at_checked(1)? {
        (separator @ (":" | "="), rest) if !rest.starts_with([':', '=', '>']) => (separator, rest),
        _ if is_flag && after.starts_with(' ') && !closed.starts_with('-') => (" ", closed),
        _ => return None,
    };
    // This is a path or a rule's id.
    if before.ends_with('/') {
        return None;
    }
    let rest = rest.trim_start_matches([' ', '\t']);
    let (start, value) = match quoted(rest) {
        Some((opening, value)) => (end - rest.len() + opening, value),
        None => {
            let rest = without_scheme(rest);
            let is_tight = after.len() == rest.len() + 1;
            let entry = Entry { before, name, separator, is_tight, syntax };
            (end - rest.len(), entry.bare_value(rest.lines().next()?)?)
        }
    };
    let secret = without_scheme(value);
    holds_secret(name, secret).then(|| start + value.len() - secret.len()..start + value.len())
}

/// The length of the opening quote, which is escaped in JSON within JSON, and what it encloses.
fn quoted(text: &str) -> Option<(usize, &str)> {
    let inside = text.trim_start_matches('\\').strip_prefix(['"', '\''])?;
    let (quote, line) = (&text[..text.len() - inside.len()], inside.lines().next()?);
    let mut ends = line.match_indices(quote).map(|(at, _)| &line[..at]);
    Some((quote.len(), ends.find(|value| !value.ends_with('\\')).unwrap_or(line)))
}

/// The credential in the value of an `Authorization` header.
pub(super) fn without_scheme(value: &str) -> &str {
    let parts = value.split_once(' ');
    parts.filter(|(scheme, _)| is_among(scheme, "bearer basic token bot")).map_or(value, |it| it.1)
}

/// A name whose value has no quotes.
struct Entry<'a> {
    before: &'a str,
    name: &'a str,
    separator: &'a str,
    /// Whether no space stands around the separator.
    is_tight: bool,
    syntax: Syntax,
}

impl Entry<'_> {
    /// None if `line` goes on with what may be code or prose.
    fn bare_value<'t>(&self, line: &'t str) -> Option<&'t str> {
        let Self { before, name, separator, is_tight, syntax } = *self;
        let lead = before.trim_end_matches([' ', '\t', '-', '+']);
        let is_key = separator == ":" && !is_tight;
        let starts_line = lead.is_empty() || lead.ends_with('\n');
        if is_key && is_among(name, "cookie set-cookie") {
            return line.split(['"', '\'', '\\']).next();
        }
        if is_key && starts_line && syntax == Syntax::Config && !line.starts_with(['[', '#']) {
            return line.split(" #").next().map(str::trim_end);
        }
        let is_query = before.ends_with(['?', '&']);
        let ends =
            |c: char| c.is_whitespace() || "\"'`\\,;)}".contains(c) || (is_query && c == '&');
        let value = line.split(ends).next()?;
        if value.contains(['(', '[', '{', '<']) {
            return None;
        }
        // As in `curl -H 'X-Api-Key: value'`.
        let is_header = is_key
            && ['"', '\''].into_iter().any(|quote| {
                before.ends_with(quote)
                    && line[value.len()..].trim_start_matches('\\').starts_with(quote)
            });
        let is_certain = match (separator, syntax) {
            (" ", _) => true,
            ("=", Syntax::Config) => true,
            ("=", _) => is_tight && (is_variable(name) || is_query || name.starts_with("--")),
            (_, Syntax::Config) => is_key && lead.ends_with(['{', ',']),
            _ => is_key && value == line.trim_end() && (starts_line || is_variable(name)),
        };
        (is_certain || is_header || looks_random(value)).then_some(value)
    }
}
