//! What A0's web UI and its API offer.

use std::collections::{BTreeMap, BTreeSet};

use a0kit_sdk::Repo;
use webui::{ANY, Document, Outline};

use crate::table::{Facts, owner};

/// The page into which A0 puts a plugin's `config.html`.
const SETTINGS_PAGE: &str = "webui/components/plugins/plugin-settings.html";

pub(crate) fn extract(repo: &Repo, facts: &mut Facts) {
    let mut members = BTreeMap::<String, BTreeSet<String>>::new();
    let mut core_stores = BTreeSet::new();
    for entry in repo.entries() {
        let (plugin, inner) = owner(&entry.path);
        if let Some(name) = inner.strip_prefix("api/").and_then(|it| it.strip_suffix(".py"))
            && !name.ends_with("__init__")
        {
            let prefix =
                if plugin.is_empty() { String::new() } else { format!("plugins/{plugin}/") };
            facts.add("endpoint", prefix + name, "");
        }
        let Some(outline) = outline(repo, &entry.path, inner) else { continue };
        let (is_complete, defines) = (outline.is_complete(), outline.defines);
        let url = entry.path.strip_prefix("webui/").unwrap_or(&entry.path);
        for (name, export) in defines.exports.into_iter().filter(|_| is_complete) {
            facts.add("webui-export", format!("/{url}#{name}"), export.detail());
        }
        if inner.contains("vendor/") {
            continue;
        }
        let scope = if entry.path == SETTINGS_PAGE { defines.data } else { BTreeSet::new() };
        for (kind, names, detail) in [
            ("webui-point", defines.surfaces, "html"),
            ("webui-point", defines.script_points, "js"),
            ("webui-global", defines.globals, ""),
            ("webui-directive", defines.directives, ""),
            ("webui-settings-name", scope, ""),
            ("webui-store", defines.stores.keys().cloned().collect(), plugin),
        ] {
            names.into_iter().filter(|it| it != ANY).for_each(|it| facts.add(kind, it, detail));
        }
        core_stores.extend(defines.stores.keys().filter(|_| plugin.is_empty()).cloned());
        for (store, names) in defines.stores.into_iter().chain(defines.added_members) {
            members.entry(store).or_default().extend(names);
        }
    }
    // Those of the built-in plugins would double the rows, and other plugins seldom call them.
    members
        .retain(|store, names| core_stores.contains(store) && store != ANY && !names.contains(ANY));
    for (store, names) in members {
        names.iter().for_each(|name| facts.add("webui-member", format!("{store}.{name}"), ""));
    }
}

fn outline(repo: &Repo, path: &str, inner: &str) -> Option<Outline> {
    let is_served = inner.starts_with("webui/") || inner.starts_with("extensions/webui/");
    // Of a library only the exports matter, and most have none.
    let is_library = inner.contains("vendor/") || inner.contains('@');
    let is_wanted = !is_library || inner.contains(".esm.") || inner.ends_with(".mjs");
    let document = (is_served && is_wanted).then(|| Document::read(repo, path, &[]))?;
    Some(Outline::of(&document.ok()??))
}
