//! `layout/nothing-loadable`

use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use python::Module;
use syntax::{Manifest, Unbuilt, paths};

use crate::plugin::{Plugin, Prompts, commands};
use crate::releases::{lower_if_facts_are_inexact, target};
use crate::rules::MANIFEST;

pub const RULE: Rule = Rule {
    id: "layout/nothing-loadable",
    summary: "A0 would load nothing from this plugin",
    explanation: "\
The plugin installs, shows as enabled, and changes nothing. A0 reads only these: `tools/`, `api/`, \
`extensions/`, `agents/`, `commands/`, a skill's `SKILL.md`, `webui/main.html`, \
`webui/config.html`, `conf/model_providers.yaml`, `execute.py`, `hooks.py`, and those prompts that \
describe a tool or replace one of A0's. A hook that only prints does not count, and neither does an \
extension at a point that A0 never calls.

To add text to the system prompt, append it from an extension at `system_prompt`.",
    bad: &[MANIFEST, ("prompts/guidelines.md", "Be brief.\n")],
    good: &[MANIFEST, ("skills/brevity/SKILL.md", "Be brief.\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (manifest, prompts) = (Manifest::load(repo)?, Prompts::new(repo));
    let (plugin, mut loaded) = (Plugin::load(repo)?, Vec::new());
    let dead: Vec<_> =
        plugin.waiting(repo)?.into_iter().filter(|it| !it.support.on_target).collect();
    for (inner, entry) in repo.shipped()? {
        let is_dead = dead.iter().any(|it| it.path == entry.path);
        if is_loaded(inner) && !is_dead || prompts.is_read(inner) {
            loaded.push(inner);
        }
    }
    let has_hooks =
        plugin.file("hooks.py").is_some_and(|it| it.module().is_none_or(does_something));
    // Settings do nothing by themselves.
    let has_only_settings = !dead.is_empty() && loaded == ["webui/config.html"];
    if has_hooks || !loaded.is_empty() && !has_only_settings {
        return Ok(());
    }
    if !Unbuilt::load(repo).is_empty() {
        return skip("the plugin is not built yet");
    }
    if let Some(first) = dead.first() {
        let a0 = repo.a0();
        let message = format!(
            "{} calls none of this plugin's extensions, so enabling it has no effect",
            target(a0)
        );
        let finding = Finding::new(message).at(first.path, 1, 1).help(
            "move them to points that A0 calls, or say what calls them: a later A0 with \
             `--a0-version`, another plugin under `depends_on`",
        );
        repo.report(match () {
            _ if !plugin.depends_on.is_empty() => finding.lower("another plugin may call them"),
            _ if has_only_settings || manifest.root.get("a0_version").is_some() => {
                first.support.lower_if_maybe_new(a0, finding)
            }
            _ => lower_if_facts_are_inexact(a0, finding),
        });
        return Ok(());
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
        Some(("extensions", rest)) => match &*paths::extension(name) {
            "py" => rest.starts_with("python/"),
            "js" | "mjs" | "html" | "htm" | "xhtml" => rest.starts_with("webui/"),
            _ => false,
        },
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
    !hooks.calls.iter().all(commands::only_logs)
        || hooks.imports.iter().any(|import| import.module.starts_with("usr."))
        || hooks.scopes[Module::TOP].bindings.keys().any(|name| name.ends_with("_config"))
}
