use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use syntax::Manifest;
use syntax::yaml::{self, Document, Node};

use super::{flag, with_quotes};

pub const RULE: Rule = Rule {
    id: "manifest/invalid",
    summary: "The manifest is not a mapping, or A0 would refuse the type of a field",
    explanation: "\
A0 refuses to install a plugin whose manifest does not fit its model: `name`, `title`, \
`description` and `version` are strings, `settings_sections` is a list of strings, and \
`per_project_config`, `per_agent_config` and `always_enabled` are booleans. Other keys are ignored.

A0 reads YAML 1.1, in which `version: 1.0` is a number and `name: no` a boolean. Quote such \
values; `a0kit check --fix` does so.",
    bad: &[("plugin.yaml", "name: demo\nversion: 1.0\n")],
    good: &[("plugin.yaml", "name: demo\nversion: \"1.0\"\n")],
    check,
    ..Rule::STATIC
};

const REFUSED: &str = "so A0 refuses to install the plugin";

fn check(repo: &Repo) -> Outcome {
    let path = repo.plugin_path(Manifest::FILE)?;
    if !repo.exists(&path) {
        return skip("there is no manifest");
    }
    let faults = match yaml::load(repo, &path) {
        Ok(manifest) => faults(&manifest),
        Err(finding) => vec![*finding],
    };
    faults.into_iter().for_each(|finding| super::refuse(repo, finding));
    Ok(())
}

fn faults(manifest: &Document) -> Vec<Finding> {
    let root = &manifest.root;
    let Some(entries) = root.entries() else {
        let is = if root.is_null() { "empty" } else { root.kind() };
        let finding = manifest.finding(root, format!("the manifest is {is}, {REFUSED}"));
        return vec![finding.help("write it as a mapping: lines such as `name: my_plugin`")];
    };
    entries.iter().flat_map(|(key, value)| field_faults(manifest, key, value)).collect()
}

fn field_faults(manifest: &Document, key: &Node, value: &Node) -> Vec<Finding> {
    let field = key.as_str().unwrap_or_default();
    let mistyped = |subject: &str, node: &Node, wanted: &str| {
        let place = if node.span.is_empty() { key } else { node };
        let message = format!("{subject}`{field}` is {}, not {wanted}, {REFUSED}", node.kind());
        manifest.finding(place, message)
    };
    let not_string = |subject: &str, node: &Node| {
        let finding = || with_quotes(mistyped(subject, node, "a string"), manifest, node);
        node.as_str().is_none().then(finding)
    };
    match field {
        "name" | "title" | "description" | "version" => not_string("", value).into_iter().collect(),
        "per_project_config" | "per_agent_config" | "always_enabled" if flag(value).is_none() => {
            vec![mistyped("", value, "a boolean").help("write `true` or `false`")]
        }
        "settings_sections" => match value.items() {
            Some(items) => {
                items.iter().filter_map(|item| not_string("an item of ", item)).collect()
            }
            None => vec![mistyped("", value, "a list").help("write `[agent]`, or `[]` for none")],
        },
        _ => Vec::new(),
    }
}
