//! `layout/nothing-loadable`

use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use python::Module;
use syntax::{Manifest, Unbuilt, paths};

use crate::plugin::{Plugin, Prompts};
use crate::releases::lower_if_facts_are_inexact;
use crate::rules::MANIFEST;

pub const RULE: Rule = Rule {
    id: "layout/nothing-loadable",
    summary: "A0 would load nothing from this plugin",
    explanation: "\
The plugin installs, shows as enabled, and changes nothing. A0 reads only these: `tools/`, `api/`, \
`extensions/`, `agents/`, `commands/`, a skill's `SKILL.md`, `webui/main.html`, \
`webui/config.html`, `conf/model_providers.yaml`, `execute.py`, `hooks.py`, and those prompts that \
describe a tool or replace one of A0's. A hook that only prints does not count.

To add text to the system prompt, append it from an extension at `system_prompt`.",
    bad: &[MANIFEST, ("prompts/guidelines.md", "Be brief.\n")],
    good: &[MANIFEST, ("skills/brevity/SKILL.md", "Be brief.\n")],
    check,
    ..Rule::STATIC
};

/// Calls that change nothing for the user.
const LOGGING_CALLS: [&str; 9] =
    ["PrintStyle", "debug", "getLogger", "info", "log", "print", "standard", "success", "warning"];

fn check(repo: &Repo) -> Outcome {
    let (manifest, prompts) = (Manifest::load(repo)?, Prompts::new(repo));
    if repo.shipped()?.any(|(inner, _)| is_loaded(inner) || prompts.is_read(inner)) {
        return Ok(());
    }
    let plugin = Plugin::load(repo)?;
    if plugin.file("hooks.py").is_some_and(|file| file.module().is_none_or(does_something)) {
        return Ok(());
    }
    if !Unbuilt::load(repo).is_empty() {
        return skip("the plugin is not built yet");
    }
    let finding = Finding::new("A0 loads nothing from this plugin, so enabling it has no effect");
    let finding = match repo.shipped()?.find(|(inner, _)| inner.starts_with("prompts/")) {
        Some((_, prompt)) => finding
            .at(&prompt.path, 1, 1)
            .help("nothing reads this prompt: append it from an extension at `system_prompt`"),
        None => finding
            .at(&manifest.path, 1, 1)
            .help("add a tool, an extension, an API handler or a page"),
    };
    let has_pages =
        repo.shipped()?.any(|(it, _)| it.starts_with("webui/") && it.ends_with(".html"));
    repo.report(if has_pages {
        finding.lower("another plugin may open its pages")
    } else {
        lower_if_facts_are_inexact(repo.a0(), finding)
    });
    Ok(())
}

fn is_loaded(inner: &str) -> bool {
    let name = paths::file_name(inner);
    match inner.split_once('/') {
        _ if name.starts_with('.') || name == "__init__.py" => false,
        Some(("tools" | "api", _)) => name.ends_with(".py"),
        Some(("extensions", _)) => {
            matches!(&*paths::extension(name), "py" | "js" | "mjs" | "html" | "htm" | "xhtml")
        }
        Some(("agents", rest)) => rest.contains('/'),
        Some(("commands", _)) => true,
        Some(("skills", _)) => name == "SKILL.md",
        _ => matches!(
            inner,
            "execute.py" | "webui/main.html" | "webui/config.html" | "conf/model_providers.yaml"
        ),
    }
}

fn does_something(hooks: &Module) -> bool {
    hooks.calls.iter().any(|call| !LOGGING_CALLS.contains(&call.name))
        || hooks.imports.iter().any(|import| import.module.starts_with("usr."))
        || hooks.scopes[Module::TOP].bindings.keys().any(|name| name.ends_with("_config"))
}
