//! What a GitHub workflow says, in a form that is the same however its YAML is written.

use std::collections::BTreeMap;

use crate::{ANY_HOME, devkit};

/// Aliases can make a small file say millions of things.
const MAX_STATEMENTS: usize = 1000;

/// A YAML node `N` of any parser. A null is an empty list.
pub enum Shape<N> {
    Scalar(String),
    List(Vec<N>),
    Mapping(Vec<Entry<N>>),
}

pub struct Entry<N> {
    pub name: String,
    pub key: N,
    pub value: N,
}

/// How much of a workflow is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// All that it says, and the order of its steps.
    Full,
    /// What a caller workflow does: its descriptions, its pinned releases and the fork of a0kit
    /// that it calls are left out.
    Caller,
}

/// Statements such as `permissions: contents: read`, each with the node at which it ends.
/// `on: a`, `on: [a]` and `on: {a: {}}` give the same statement.
pub fn statements<N: Copy>(
    root: N,
    shape: impl Fn(N) -> Shape<N>,
    detail: Detail,
) -> BTreeMap<String, N> {
    let mut statements = BTreeMap::new();
    let mut pending = vec![(String::new(), root, root)];
    while statements.len() < MAX_STATEMENTS
        && let Some((path, key, node)) = pending.pop()
    {
        let before = pending.len();
        match shape(node) {
            Shape::Scalar(text) => {
                statements.insert(join(&path, &scalar(&path, text, detail)), node);
                continue;
            }
            Shape::List(items) => {
                let is_ordered = detail == Detail::Full
                    && items.iter().any(|&item| matches!(shape(item), Shape::Mapping(_)));
                pending.extend(items.into_iter().enumerate().map(|(index, item)| {
                    let path =
                        if is_ordered { join(&path, &index.to_string()) } else { path.clone() };
                    (path, key, item)
                }));
            }
            Shape::Mapping(entries) => {
                for Entry { name, key, value } in entries {
                    match name.as_str() {
                        "description" | "run-name" if detail == Detail::Caller => {}
                        // YAML 1.1 reads a bare `on` as a boolean.
                        "true" if path.is_empty() => pending.push(("on".into(), key, value)),
                        name => pending.push((join(&path, name), key, value)),
                    }
                }
            }
        }
        if pending.len() == before {
            statements.insert(path, key);
        }
    }
    statements
}

/// Whether what follows an `@` is a version tag or a commit. Only its spelling tells a tag from a
/// branch.
pub fn is_pinned(reference: &str) -> bool {
    let reference = reference.trim_start_matches("refs/tags/");
    let version = reference.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
    version.split('.').all(|number| number.parse::<u32>().is_ok())
        || reference.len() == 40 && reference.chars().all(|c| c.is_ascii_hexdigit())
}

fn scalar(path: &str, text: String, detail: Detail) -> String {
    if detail == Detail::Caller && path.rsplit(": ").next() == Some("uses") {
        let called = text.split('@').next().unwrap_or_default();
        match called.find("/.github/workflows/") {
            Some(at) if !called.starts_with(devkit::PROJECT) && called[..at].contains('/') => {
                format!("{ANY_HOME}{}", &called[at..])
            }
            _ => called.into(),
        }
    } else if text.contains("${{") {
        text.split_whitespace().collect()
    } else {
        text
    }
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}: {name}") }
}
