//! Where the plugin is in its repository, and which files are the plugin.

use super::{Entry, Kind, MANIFEST, Settings};
use crate::error::{Error, Result};

/// Names at the top of the plugin's folder that serve its development and not its users.
const SCAFFOLDING: &[&str] = &[
    ".a0kit",
    ".agents",
    ".ci",
    ".claude",
    ".codex",
    ".devcontainer",
    ".devkit.yaml",
    ".devkit.yml",
    ".editorconfig",
    ".gemini",
    ".gitattributes",
    ".github",
    ".gitignore",
    ".gitmodules",
    ".idea",
    ".pre-commit-config.yaml",
    ".skills",
    ".venv",
    ".vscode",
    "AGENTS.md",
    "CLAUDE.md",
    "DEVELOPING.md",
    "Makefile",
    "a0kit.baseline.json",
    "a0kit.lock",
    "a0kit.mk",
    "a0kit.yaml",
    "a0kit.yml",
    "artifacts",
    "dist",
    "tests",
];

/// The same at any depth.
const TOOL_LITTER: &[&str] =
    &[".DS_Store", ".mypy_cache", ".pytest_cache", ".ruff_cache", "node_modules"];

/// The configured folder, else the root if it has a manifest, else the only one in `usr/plugins/`.
pub(super) fn plugin_dir(entries: &[Entry], settings: &Settings) -> Result<Option<String>> {
    if let Some(chosen) = &settings.config.plugin_dir {
        let parts: Vec<_> = chosen.split(['/', '\\']).filter(|&p| !matches!(p, "" | ".")).collect();
        if chosen.starts_with('/') || parts.contains(&"..") {
            return Err(Error::usage(format!("`plugin_dir` leaves the repository: `{chosen}`"))
                .at(settings.locate(&["plugin_dir"]))
                .help("give a folder relative to the repository's root, or `.`"));
        }
        return Ok(Some(parts.join("/")));
    }
    if entries.iter().any(|entry| entry.path == MANIFEST) {
        return Ok(Some(String::new()));
    }
    let folders = entries.iter().filter_map(|it| it.path.strip_suffix(MANIFEST)?.strip_suffix('/'));
    let mut candidates = folders
        .filter(|folder| folder.strip_prefix("usr/plugins/").is_some_and(|it| !it.contains('/')));
    Ok(candidates.next().filter(|_| candidates.next().is_none()).map(str::to_owned))
}

/// The path that an entry has inside the plugin.
pub(super) fn inside<'a>(plugin_dir: &str, path: &'a str) -> Option<&'a str> {
    match plugin_dir {
        "" => Some(path),
        dir => path.strip_prefix(dir)?.strip_prefix('/'),
    }
}

pub(super) fn ships(plugin_dir: &str, entry: &Entry) -> bool {
    inside(plugin_dir, &entry.path).is_some_and(|path| {
        let top = path.split('/').next().unwrap_or_default();
        entry.kind != Kind::Submodule
            && !SCAFFOLDING.iter().any(|name| name.eq_ignore_ascii_case(top))
            && !path.split('/').any(|part| TOOL_LITTER.contains(&part))
    })
}
