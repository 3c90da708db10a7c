//! Calls that ask A0 for the plugin's settings or folder under another name.

use a0kit_sdk::{Finding, Outcome, Repo};
use python::{Call, Module, span};

use crate::plugin::Plugin;
use crate::similar_names::{are_same_words, are_similar};

/// The functions of `helpers.plugins` that a plugin calls with its own name.
const LOOKUPS: [&str; 6] = [
    "determine_plugin_asset_path",
    "find_plugin_asset",
    "find_plugin_dir",
    "get_default_plugin_config",
    "get_plugin_config",
    "save_plugin_config",
];

pub fn check(repo: &Repo, plugin: &Plugin, name: &str) -> Outcome {
    let mut lookups = Vec::new();
    for (file, module) in plugin.code() {
        lookups.extend(
            module.calls.iter().filter_map(|call| Some((file, call, asked_for(module, call)?))),
        );
    }
    let asks_rightly = lookups.iter().any(|(.., asked)| asked == name);
    let has_settings = repo.exists(&repo.plugin_path("default_config.yaml")?);
    for (file, call, asked) in lookups {
        let is_typo = are_similar(name, &asked);
        if asked == name || plugin.is_known_plugin(repo.a0(), &asked) || asks_rightly && !is_typo {
            continue;
        }
        let message =
            format!("the plugin installs as `{name}`, so A0 finds nothing under `{asked}`");
        let finding = Finding::new(message).span(&file.path, span(call.node));
        let finding =
            finding.help(format!("ask for `{name}`, or list `{asked}` under `depends_on`"));
        let literal =
            call.argument("plugin_name", 0).filter(|it| it.is_string_literal_expr()).map(span);
        let finding = match literal.filter(|it| it.len() == asked.len() + 2) {
            Some(it) if !asks_rightly && are_same_words(name, &asked) => {
                finding.edit(&file.path, it.start + 1..it.end - 1, name)
            }
            _ => finding,
        };
        repo.report(match () {
            _ if asks_rightly => finding.lower("it may look for what an earlier version left"),
            _ if is_typo || has_settings && call.name.ends_with("config") => finding,
            _ => finding.lower(format!("`{asked}` may be another plugin")),
        });
    }
    Ok(())
}

fn asked_for<'a>(module: &Module<'a>, call: &Call<'a>) -> Option<String> {
    let scope = call.site.scope;
    let is_lookup = LOOKUPS.contains(&call.name)
        && module.qualify(&call.node.func, scope)?.starts_with("helpers.plugins.");
    module.constant(call.argument("plugin_name", 0).filter(|_| is_lookup)?, scope)
}
