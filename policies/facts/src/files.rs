//! What A0's file names tell.

use a0kit_sdk::Repo;
use syntax::paths;

use crate::table::{Facts, owner};

pub(crate) fn extract(repo: &Repo, facts: &mut Facts) {
    for entry in repo.entries() {
        let (plugin, inner) = owner(&entry.path);
        let (folder, file) = (paths::parent(inner), paths::file_name(inner));
        if file.starts_with('.') || file == "AGENTS.md" || file.ends_with(".dox.md") {
            continue;
        }
        match (folder, file.strip_suffix(".py")) {
            ("", _) if file == syntax::Manifest::FILE => facts.add("plugin", plugin, ""),
            ("prompts", _) => facts.add("prompt", file, ""),
            ("tools", Some(tool)) => facts.add("tool", tool, plugin),
            (_, Some(_)) if let Some(name) = inner.strip_prefix("extensions/python/") => {
                facts.add("extension", name, plugin);
            }
            _ if inner.starts_with("webui/") || inner.starts_with("extensions/webui/") => {
                // The core's `webui/` is the root of the site; the rest keeps its path.
                let url = entry.path.strip_prefix("webui/").unwrap_or(&entry.path);
                facts.add("asset", format!("/{url}"), "");
            }
            _ => {}
        }
    }
}
