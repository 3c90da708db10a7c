//! `layout/outside-plugin`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::FxHashSet;

use crate::plugin::settings::DEFAULTS;
use crate::plugin::{Prompts, Role};

const EXTENSION: &str = "from helpers.extension import Extension\n";

pub const RULE: Rule = Rule {
    id: "layout/outside-plugin",
    summary: "Plugin code lies in the repository, but outside the plugin's folder",
    explanation: "\
Users get only the folder that holds `plugin.yaml`. If that is `usr/plugins/<name>/`, then an \
`extensions/` or `tools/` above it works only where you copy it into A0 yourself. Move it into the \
plugin's folder.

Nothing is reported in a fork of A0, or if the plugin has a file of the same name.",
    levels: Levels::all(Level::Warn),
    bad: &[
        ("usr/plugins/demo/plugin.yaml", "name: demo\n"),
        ("extensions/python/agent_init/_50_greet.py", EXTENSION),
    ],
    good: &[
        ("usr/plugins/demo/plugin.yaml", "name: demo\n"),
        ("usr/plugins/demo/extensions/python/agent_init/_50_greet.py", EXTENSION),
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (folder, prompts) = (repo.plugin_path("")?, Prompts::new(repo));
    if folder.is_empty() || repo.exists("helpers/extension.py") {
        return Ok(());
    }
    let above = folder.match_indices('/').map(|(end, _)| end + 1).filter(|end| *end < folder.len());
    let mut reported = FxHashSet::default();
    for outer in above.chain([0]).map(|end| &folder[..end]) {
        // The repository may hold another plugin there.
        if repo.exists(&format!("{outer}plugin.yaml")) {
            continue;
        }
        for entry in repo.under(outer).iter().filter(|it| !it.path.starts_with(&folder)) {
            let inner = &entry.path[outer.len()..];
            let top = &entry.path[..outer.len() + inner.find('/').map_or(inner.len(), |at| at + 1)];
            let has = |text: &str| repo.text_lossy(&entry.path).is_ok_and(|it| it.contains(text));
            let is_plugin_code = match Role::of(inner) {
                Some(role) => has(role.base().rsplit_once('.').unwrap_or_default().0),
                None if inner == "hooks.py" => has("def install") || has("def uninstall"),
                None => {
                    matches!(inner, DEFAULTS | "webui/config.html" | "webui/main.html")
                        || inner.starts_with("extensions/webui/")
                        || prompts.is_read(inner)
                }
            };
            if is_plugin_code && !repo.exists(&format!("{folder}{inner}")) && reported.insert(top) {
                let message =
                    format!("`{top}` is outside the plugin's folder, so users do not get it");
                let finding = Finding::new(message).at(&entry.path, 1, 1);
                repo.report(finding.help(format!("move it into `{folder}`")));
            }
        }
    }
    Ok(())
}
