//! Credentials that can be told by the name of the setting that holds them.

use std::collections::BTreeMap;

use a0kit_sdk::Repo;
use syntax::{paths, yaml};

use super::credential::{Secret, is_example_file, is_placeholder};

pub(super) const KIND: &str = "a password, key or token";

pub(super) fn find(repo: &Repo, inner: &str, text: &str) -> Vec<Secret> {
    match inner {
        "config.json" | "default_config.yaml" => in_settings(text, yaml::Limits::of(repo)),
        _ => in_environment_file(inner, text),
    }
}

/// Nothing, unless the file is a `.env` and its name does not call it an example.
pub(super) fn in_environment_file(path: &str, text: &str) -> Vec<Secret> {
    let name = paths::file_name(path).to_ascii_lowercase();
    if !(name.ends_with(".env") || name.starts_with(".env.")) || is_example_file(&name) {
        return Vec::new();
    }
    let doubt = is_example_file(path).then_some("tests and examples often make one up");
    in_environment(text, doubt)
}

fn in_environment(text: &str, doubt: Option<&'static str>) -> Vec<Secret> {
    let (mut secrets, mut end) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let Some((name, rest)) = line.split_once('=') else { continue };
        let rest = rest.trim_start();
        let value = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => rest[1..].split(quote).next(),
            _ => rest.split(" #").next(),
        };
        if !name.contains('#') && is_credential(name.trim(), value.unwrap_or_default().trim()) {
            let start = end - rest.len();
            secrets.push(Secret { kind: KIND, span: start..start + rest.trim_end().len(), doubt });
        }
    }
    secrets
}

fn in_settings(text: &str, limits: yaml::Limits) -> Vec<Secret> {
    let Ok(root) = yaml::parse(text, limits) else { return Vec::new() };
    let (mut pending, mut spans) = (vec![&root], BTreeMap::new());
    while let Some(node) = pending.pop() {
        pending.extend(node.items().unwrap_or_default());
        for (key, value) in node.entries().unwrap_or_default() {
            pending.push(value);
            if key
                .as_str()
                .zip(value.as_str())
                .is_some_and(|(key, value)| is_credential(key, value))
            {
                spans.insert(value.span.start, value.span.clone());
            }
        }
    }
    let doubt = Some("only the name of the setting says that it is secret");
    spans.into_values().map(|span| Secret { kind: KIND, span, doubt }).collect()
}

fn is_credential(name: &str, value: &str) -> bool {
    const ENDINGS: [&str; 9] = [
        "password",
        "passwd",
        "secret",
        "token",
        "apikey",
        "secretkey",
        "accesskey",
        "privatekey",
        "authkey",
    ];
    let name = name.to_ascii_lowercase();
    let is_abbreviated = matches!(name.rsplit(['_', '-']).next(), Some("pass" | "pwd" | "pat"));
    let name = name.replace(['_', '-'], "");
    let refers = value.starts_with(['$', '<', '{', '/', '§', '~', '%'])
        || value.contains("://")
        || value.contains('_') && !value.contains(|c: char| c.is_ascii_lowercase());
    let is_words = !value.contains(|c: char| c.is_ascii_digit()) && value.len() < 24;
    (is_abbreviated
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name.starts_with("apikey"))
        && value.len() >= 8
        && !(refers || is_words || value.contains(' ') || is_placeholder(value))
}
