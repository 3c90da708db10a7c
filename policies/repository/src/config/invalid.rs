use std::collections::BTreeMap;

use a0kit_sdk::{Outcome, Repo, Rule};
use syntax::yaml::{self, Node};

use crate::manifest::with_quotes;

pub const RULE: Rule = Rule {
    id: "config/invalid",
    summary: "`default_config.yaml` does not parse as a mapping",
    explanation: "\
A0 reads this file whenever the plugin asks for its settings and the user has saved none. If it \
is not YAML, or not a mapping with strings for keys, each of those calls fails.

A0 reads YAML 1.1, in which keys such as `on`, `no` and `404` are not strings. \
`a0kit check --fix` quotes them.",
    bad: &[("default_config.yaml", "prompt: Say: hello\n")],
    good: &[("default_config.yaml", "prompt: \"Say: hello\"\n")],
    check,
    ..Rule::STATIC
};

const FAILS: &str = "so A0 fails to read the plugin's settings";

fn check(repo: &Repo) -> Outcome {
    let path = repo.plugin_path(super::FILE)?;
    match repo.exists(&path).then(|| yaml::load(repo, &path)) {
        None => {}
        Some(Err(finding)) => repo.report(*finding),
        Some(Ok(defaults)) => {
            let root = &defaults.root;
            if root.entries().is_none() && !root.is_null() {
                let message = format!("the defaults are {}, not a mapping, {FAILS}", root.kind());
                repo.report(defaults.finding(root, message).help("write lines of `key: value`"));
            }
            for key in mistyped_keys(root).into_values() {
                let message = format!("this key is {}, not a string, {FAILS}", key.kind());
                repo.report(with_quotes(defaults.finding(key, message), &defaults, key));
            }
        }
    }
    Ok(())
}

/// A0 joins the keys of nested mappings into a variable's name. It does not look into lists.
fn mistyped_keys(root: &Node) -> BTreeMap<usize, &Node> {
    let (mut pending, mut mistyped) = (vec![root], BTreeMap::new());
    while let Some(node) = pending.pop() {
        for (key, value) in node.entries().unwrap_or_default() {
            mistyped.extend(key.as_str().is_none().then_some((key.span.start, key)));
            pending.push(value);
        }
    }
    mistyped
}
