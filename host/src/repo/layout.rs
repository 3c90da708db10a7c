//! Where the plugin is in its repository.

use super::{Entry, MANIFEST, Settings};
use crate::error::{Error, Result};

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

/// The rest of a path that is in `folder`.
pub(super) fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match folder {
        "" => Some(path),
        folder => path.strip_prefix(folder)?.strip_prefix('/'),
    }
}

/// Whether `path` is `folder`, or is in it.
pub(super) fn is_within(folder: &str, path: &str) -> bool {
    path == folder || inside(folder, path).is_some()
}
