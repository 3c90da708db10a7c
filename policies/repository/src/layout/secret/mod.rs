mod credential;
mod settings;
mod tokens;

use a0kit_sdk::{Entry, Finding, Kind, Outcome, ReadError, Repo, Rule};
use syntax::paths;

use self::credential::{Secret, is_example_file};

pub const RULE: Rule = Rule {
    id: "layout/secret",
    summary: "A credential would ship",
    explanation: "\
Whoever installs the plugin, or reads its repository, gets the credential. Revoke it first, \
because it stays in Git's history; then read it from A0's secrets or the environment.

The rule knows private keys and the tokens of common services by their shape, in any shipped text \
file. It also takes a filled-in password, key or token in `.env` for one, and warns about those in \
`config.json` and `default_config.yaml`. Placeholders such as `sk-xxxx…` or `your-key` pass. No \
report shows the value.",
    bad: &[(".env", "DB_PASSWORD=tr0ub4dor-and-3\n")],
    good: &[(".env", "DB_PASSWORD=your-password\n")],
    check,
    ..Rule::STATIC
};

/// Never text, and often large.
const BINARY: [&str; 16] = [
    "png", "jpg", "jpeg", "gif", "webp", "ico", "mp3", "mp4", "webm", "woff", "woff2", "ttf",
    "zip", "gz", "pyc", "wasm",
];

fn check(repo: &Repo) -> Outcome {
    for (inner, entry) in repo.shipped()? {
        if entry.kind == Kind::File && !BINARY.contains(&&*paths::extension(inner)) {
            check_file(repo, inner, entry);
        }
    }
    Ok(())
}

fn check_file(repo: &Repo, inner: &str, entry: &Entry) {
    let (text, is_utf8) = match repo.text(&entry.path) {
        Ok(text) => (text, true),
        Err(ReadError::NotUtf8(_)) => {
            (ascii_text(&repo.bytes(&entry.path).unwrap_or_default()), false)
        }
        Err(_) => return,
    };
    let mut secrets = tokens::find(&text, is_example_file(inner));
    let mut named = settings::find(repo, inner, &text);
    named.retain(|named| !secrets.iter().any(|token| named.span.contains(&token.span.start)));
    secrets.extend(named);
    for Secret { kind, span, doubt } in secrets {
        let finding =
            Finding::new(format!("{kind} would ship to everyone who installs the plugin"))
                .help("revoke it, and read it from A0's secrets or the environment");
        // Offsets count only in UTF-8, and without one no excerpt is shown.
        let finding = match is_utf8 {
            true => finding.span(&entry.path, span).conceal(),
            false => finding.in_file(&entry.path),
        };
        repo.report(doubt.into_iter().fold(finding, Finding::lower));
    }
}

/// The ASCII in a file of another encoding, UTF-16 included. Empty for one that is no text.
fn ascii_text(bytes: &[u8]) -> String {
    let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if !is_utf16 && bytes.contains(&0) {
        return String::new();
    }
    bytes.iter().filter(|byte| (1..0x80).contains(*byte)).map(|&byte| char::from(byte)).collect()
}
