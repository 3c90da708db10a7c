use std::collections::BTreeMap;

use a0_files::written::State;
use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use serde::Deserialize;

pub const RULE: Rule = Rule {
    id: "conformance/stray-file",
    summary: "A tracked file is outside the standard's list",
    explanation: "\
A plugin's repository holds the plugin, its tests, its documents and the common tooling. Anything \
else, such as a built zip or a copied harness, goes stale and misleads readers.

The list is the standard's, with A0's plugin folders, all that other rules ask for, and the usual \
community files. A stray folder is one finding.

Option `allow`: more paths, from the root of the repository. `*` stands for any part of one name \
and `**` for any folders; a folder allows all that it holds.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DEV-004", "REQ-CONF-001", "DEC-034"],
    bad: &[("plugin.yaml", "name: demo\n"), ("dist/demo.zip", "…")],
    good: &[("plugin.yaml", "name: demo\n"), ("docs/notes.md", "…")],
    check,
    ..Rule::STATIC
};

/// Allowed both at the root and in the plugin's folder.
const DOCUMENTS: &str = "README* LICENSE* LICENCE* COPYING* NOTICE* CHANGELOG* .gitignore .gitkeep";
const PLUGIN: &str = "plugin.yaml meta.yaml default_config.yaml requirements*.txt __init__.py \
    hooks.py execute.py agents api conf extensions helpers knowledge prompts scripts skills tools \
    webui";
const REPOSITORY: &str = "AGENTS.md CLAUDE.md CODE_OF_CONDUCT* CODEOWNERS CONTRIBUTING* \
    DEVELOPING.md SECURITY* SUPPORT* Makefile GNUmakefile a0kit* .a0kit* .devkit.yml .devkit.yaml \
    index.yaml thumbnail.* pyproject.toml docs tests .claude .devcontainer .editorconfig .gemini \
    .gitattributes .githooks .github .gitmodules .pre-commit-config.yaml .skills .agents";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    #[serde(default)]
    allow: Vec<String>,
}

fn check(repo: &Repo) -> Outcome {
    let (options, plugin) = (repo.options::<Options>()?, repo.plugin_path("")?);
    let mut strays = BTreeMap::new();
    for path in repo.entries().iter().map(|entry| entry.path.as_str()) {
        let inner = path.strip_prefix(&plugin);
        let is_allowed = inner.is_some_and(|inner| {
            is_listed(&[PLUGIN, DOCUMENTS], inner) || State::of(inner).is_some()
        }) || is_listed(&[REPOSITORY, DOCUMENTS], path)
            || options.allow.iter().any(|pattern| covers(pattern, path));
        if !is_allowed {
            let from = inner.map_or(0, |_| plugin.len());
            let top = path[from..].find('/').map_or(path, |slash| &path[..=from + slash]);
            // A folder on the way to the plugin is no stray itself.
            strays.entry(if plugin.starts_with(top) { path } else { top }).or_insert(path);
        }
    }
    for (stray, first) in strays {
        let finding =
            Finding::new(format!("`{stray}` is not among the files of a plugin's repository"));
        repo.report(
            finding.in_file(first).help("remove it, or add it to this rule's option `allow`"),
        );
    }
    Ok(())
}

fn is_listed(lists: &[&str], path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    lists.iter().flat_map(|list| list.split(' ')).any(|pattern| fits(pattern, top))
}

/// Whether `pattern` names `path` or a folder above it.
fn covers(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_matches('/');
    let (first, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    let (name, below) = path.split_once('/').unwrap_or((path, ""));
    match first {
        "**" => {
            rest.is_empty() || covers(rest, path) || !below.is_empty() && covers(pattern, below)
        }
        _ => fits(first, name) && (rest.is_empty() || !below.is_empty() && covers(rest, below)),
    }
}

/// Matches one name, in any letter case.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((literal, rest)) = pattern.split_once('*') else {
        return pattern.eq_ignore_ascii_case(name);
    };
    name.split_at_checked(literal.len()).is_some_and(|(start, tail)| {
        start.eq_ignore_ascii_case(literal)
            && (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|end| fits(rest, end))
    })
}
