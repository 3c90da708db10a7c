mod archive;
mod binary;
mod credential;
mod keys;
mod settings;
mod tokens;
mod words;

use a0kit_sdk::{Entry, Finding, Kind, Outcome, ReadError, Repo, Rule, Stop};

use self::credential::{Secret, is_example_file};
use self::tokens::Boundary;

pub const RULE: Rule = Rule {
    id: "layout/secret",
    summary: "A credential is in the repository, or would ship",
    explanation: "\
Whoever installs the plugin, or reads its repository, gets the credential. An install from Git \
clones every file, so the rule reads tests and workflows too. Revoke the credential first, because \
it stays in Git's history; then read it from A0's secrets or the environment.

The rule knows the tokens of common services by their shape, and private keys: PEM, DER, OpenSSH, \
PuTTY, PGP, minisign, signify, age, WireGuard, JWK and key stores. It reads text in any encoding, \
binary files, and archives, also inside each other: zip (so wheels too), tar, gzip, bzip2, xz and \
Zstandard. If it cannot read a file, such as a 7z archive or one over `limits.file_bytes`, the check \
does not pass.

It also takes a filled-in password, key or token in `.env` for one, and warns about those in \
`config.json` and `default_config.yaml`. Placeholders such as `sk-xxxx…` or `your-key` pass. Waive \
the finding for a key that exists only for a test. No report shows the value.",
    bad: &[(".env", "DB_PASSWORD=tr0ub4dor-and-3\n")],
    good: &[(".env", "DB_PASSWORD=your-password\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let folder = repo.plugin_path("")?;
    let mut unread = Vec::new();
    // Of a link or a submodule, a clone holds only where it leads.
    for entry in repo.entries().iter().filter(|entry| entry.kind == Kind::File) {
        let inner = entry.path.strip_prefix(&folder).unwrap_or(&entry.path);
        let (findings, read) = &*repo.memo_of_file(&entry.path, || {
            let mut found = Vec::new();
            let read = check_file(repo, inner, entry, &mut found);
            (found, read)
        });
        findings.iter().for_each(|finding| repo.report(finding.clone()));
        if let Err(error) = read {
            let next_step = match error {
                ReadError::TooLarge(_) => "raise `limits.file_bytes`, or remove the file",
                _ => "make it readable, or remove it",
            };
            let (path, fault) = (&entry.path, error.predicate());
            unread.push(format!("it could not judge `{path}`, which {fault}; {next_step}"));
        }
    }
    if unread.is_empty() { Ok(()) } else { Err(Stop::Other(unread.join("\n"))) }
}

fn check_file(
    repo: &Repo,
    inner: &str,
    entry: &Entry,
    found: &mut Vec<Finding>,
) -> Result<(), ReadError> {
    let text = match repo.text(&entry.path) {
        Err(ReadError::NotUtf8(_)) => match repo.bytes(&entry.path)? {
            bytes if binary::is_binary(&bytes) => {
                return check_binary(repo, inner, entry, &bytes, found);
            }
            _ => repo.text_lossy(&entry.path)?,
        },
        read => read?,
    };
    let mut secrets = keys::find(&text);
    secrets.extend(tokens::find(&text, is_example_file(inner), Boundary::Word));
    secrets.extend(settings::find(repo, inner, &text));
    drop_overlaps(&mut secrets);
    // ASCII that is saved as UTF-16 without a byte order mark is valid UTF-8 too.
    if secrets.is_empty() && text.contains('\0') {
        return check_binary(repo, inner, entry, text.as_bytes(), found);
    }
    for secret in secrets {
        found.push(finding(entry, &secret).span(&entry.path, secret.span).conceal());
    }
    Ok(())
}

/// Keeps the first of those that overlap, unless it is known only by the name of its setting.
fn drop_overlaps(secrets: &mut Vec<Secret>) {
    secrets.sort_by_key(|secret| secret.span.start);
    secrets.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps && kept.kind == settings::KIND {
            std::mem::swap(next, kept);
        }
        overlaps
    });
}

fn check_binary(
    repo: &Repo,
    inner: &str,
    entry: &Entry,
    bytes: &[u8],
    found: &mut Vec<Finding>,
) -> Result<(), ReadError> {
    let mut secrets = binary::find(bytes, is_example_file(inner));
    let unpacked = archive::each_member(repo, inner, bytes, |name, content| {
        secrets.extend(binary::find(content, is_example_file(inner) || is_example_file(name)));
        secrets.extend(settings::in_environment_file(name, &String::from_utf8_lossy(content)));
    });
    // Without a line, two findings of one kind would read the same.
    secrets.sort_by_key(|secret| (secret.kind, secret.doubt));
    secrets.dedup_by_key(|secret| secret.kind);
    found.extend(secrets.iter().map(|secret| finding(entry, secret).in_file(&entry.path)));
    unpacked
}

fn finding(entry: &Entry, Secret { kind, doubt, .. }: &Secret) -> Finding {
    let message = match entry.ships {
        true => format!("{kind} would ship to everyone who installs the plugin"),
        false => format!("{kind} would reach everyone who clones the repository"),
    };
    let help = match *kind {
        keys::KIND => "keep it outside the repository, and replace it if it was ever pushed",
        _ => "revoke it, and read it from A0's secrets or the environment",
    };
    doubt.iter().copied().fold(Finding::new(message).help(help), Finding::lower)
}
