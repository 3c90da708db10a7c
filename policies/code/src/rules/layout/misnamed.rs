//! `layout/misnamed`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::is_typo;
use python::{FxHashSet, Module};

use crate::plugin::settings::DEFAULTS;
use crate::plugin::{Plugin, Prompts, Role};

pub const RULE: Rule = Rule {
    id: "layout/misnamed",
    summary: "A file or folder has nearly the name that A0 looks for",
    explanation: "\
A0 finds a plugin's parts by their exact names, with their letter case. It ignores \
`default_config.yml`, so the plugin has no settings until the user saves some. The same goes for \
`hook.py`, and for folders such as `tool/`, `prompt/` or `Extensions/`. Rename it.

It is not reported if the plugin's own code imports or names it.",
    bad: &[("default_config.yml", "greeting: Hello\n")],
    good: &[(DEFAULTS, "greeting: Hello\n")],
    check,
    ..Rule::STATIC
};

const FOLDERS: [&str; 6] = ["api", "extensions", "prompts", "skills", "tools", "webui"];

fn check(repo: &Repo) -> Outcome {
    let (plugin, prompts) = (Plugin::load(repo)?, Prompts::new(repo));
    let mut reported = FxHashSet::default();
    for (inner, entry) in repo.shipped()? {
        let (written, rest) = inner.split_at(inner.find('/').unwrap_or(inner.len()));
        let Some(meant) = meant(written, rest.is_empty()) else { continue };
        let right = format!("{meant}{rest}");
        let file = plugin.file(inner);
        let would_load = match (Role::of(&right), file) {
            (Some(role), Some(file)) => !plugin.subclasses(repo.a0(), file, role.base()).is_empty(),
            (None, Some(file)) => {
                right == "hooks.py" && file.module().is_some_and(|it| has_hook(repo, it))
            }
            _ => {
                matches!(right.as_str(), DEFAULTS | "webui/config.html" | "webui/main.html")
                    || right.starts_with("extensions/webui/")
                    || right.starts_with("skills/") && right.ends_with("/SKILL.md")
                    || prompts.is_read(&right)
            }
        };
        let mut strings = plugin.code().flat_map(|(_, module)| &module.strings);
        if !would_load
            || repo.exists(&repo.plugin_path(&right)?)
            || file.is_some_and(|it| it.is_imported)
            || strings.any(|(text, _)| {
                text.split('/').any(|it| it == written) && (rest.is_empty() || text.contains('/'))
            })
            || !reported.insert(written)
        {
            continue;
        }
        let finding = Finding::new(format!("A0 looks for `{meant}`, so it ignores `{written}`"));
        repo.report(finding.at(&entry.path, 1, 1).help(format!("rename it to `{meant}`")));
    }
    Ok(())
}

/// The name at the top of a plugin that this one is a misspelling of.
fn meant(name: &str, is_file: bool) -> Option<&'static str> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let meant = match extension.to_ascii_lowercase().as_str() {
        "" if !is_file && name.starts_with(char::is_alphabetic) => {
            FOLDERS.into_iter().find(|it| is_typo(name, it) || name.strip_suffix('s') == Some(it))
        }
        "yaml" | "yml" | "json" if is_file => is_typo(stem, "default_config").then_some(DEFAULTS),
        "py" if is_file => is_typo(stem, "hooks").then_some("hooks.py"),
        _ => None,
    };
    meant.filter(|meant| *meant != name)
}

fn has_hook(repo: &Repo, module: &Module) -> bool {
    let mut names = module.scopes[Module::TOP].bindings.keys();
    names.any(|name| !repo.a0().lookup("hook", name).is_empty())
}
