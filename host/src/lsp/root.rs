//! Finds the folder that `check` would be given for a file.

use std::path::{Path, PathBuf};

use super::documents::Documents;
use crate::error::Result;
use crate::repo::{MANIFEST, Repo};

const CONFIGURATIONS: [&str; 4] = ["a0kit.yml", "a0kit.yaml", ".devkit.yml", ".devkit.yaml"];

/// A misspelt manifest marks a plugin too, so that a rule can say what is wrong.
const MANIFESTS: [&str; 2] = [MANIFEST, "plugin.yml"];

/// The repository around `path`, which has no links in it. None if that is part of no plugin.
pub(super) fn find(path: &Path, documents: &Documents) -> Option<PathBuf> {
    let mut plugin: Option<&Path> = None;
    for folder in path.ancestors() {
        let names = names_in(folder, documents);
        let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(&name.as_str()));
        let is_configured = has(&CONFIGURATIONS);
        let plugin_dir = || -> Result<_> {
            let repo = Repo::open_unsaved(folder, documents.unsaved_in(folder))?;
            Ok(repo.plugin_dir.map(|dir| folder.join(dir)))
        };
        let is_root = match plugin {
            None if is_configured => true,
            None if has(&MANIFESTS) => {
                plugin = Some(folder);
                false
            }
            _ if !is_configured && !folder.join("usr/plugins").is_dir() => false,
            // A repository may hold plugins besides its own, such as examples.
            _ => match plugin_dir() {
                Ok(own) => own.is_some_and(|own| plugin.is_none_or(|found| found == own)),
                Err(_) => is_configured,
            },
        };
        if is_root {
            return Some(folder.into());
        }
        if has(&[".git"]) {
            break;
        }
    }
    plugin.map(Into::into)
}

/// In lower case, and with the files that are not saved yet.
fn names_in(folder: &Path, documents: &Documents) -> Vec<String> {
    let saved = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    let open = documents.iter().filter(|it| it.path.parent() == Some(folder));
    let open = open.filter_map(|it| it.path.file_name().map(ToOwned::to_owned));
    saved.chain(open).map(|name| name.to_string_lossy().to_lowercase()).collect()
}
