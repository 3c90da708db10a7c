//! The files of a guest's folder.

use std::collections::BTreeSet;
use std::io;

use cap_std::fs::Dir;

use super::cases;
use crate::error::{Context, Error, Help, Result};
use crate::repo::Repo;

/// Whether a path inside the guest's folder is its own code.
pub(crate) fn is_own(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or(path);
    !path.split('/').any(is_foreign) && ![cases::FOLDER, "target"].contains(&first)
}

fn is_foreign(name: &str) -> bool {
    name.starts_with('.') || ["node_modules", "venv", "__pycache__"].contains(&name)
}

/// The files under `folder` that a clone has too. An empty `folder` is the root.
pub(super) fn listed(repo: &Repo, folder: &str) -> BTreeSet<String> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let paths = repo.entries().iter().map(|entry| &entry.path);
    paths.filter(|path| path.starts_with(&prefix)).cloned().collect()
}

/// Those and the ones that Git ignores, but for what tools have left there.
pub(crate) fn on_disk(repo: &Repo, folder: &str) -> Result<BTreeSet<String>> {
    let mut files = listed(repo, folder);
    if let Ok(root) = repo.dir() {
        walk(root, folder, repo.limits().files, &mut files)
            .or_usage(|| format!("cannot list `{folder}`"))
            .help("make it a readable folder inside the repository")?;
    }
    Ok(files)
}

fn walk(root: &Dir, top: &str, limit: usize, files: &mut BTreeSet<String>) -> io::Result<()> {
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop().filter(|_| files.len() <= limit) {
        let dir = match root.open_dir(format!("./{folder}")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            opened => opened?,
        };
        // The marks of a virtual environment, and of a cache such as Cargo's.
        if dir.exists("pyvenv.cfg") || dir.exists("CACHEDIR.TAG") {
            continue;
        }
        for entry in dir.entries()? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = format!("{folder}/{name}").trim_start_matches('/').to_owned();
            match entry.file_type()?.is_dir() {
                _ if is_foreign(&name) => {}
                true => pending.push(path),
                false => drop(files.insert(path)),
            }
        }
    }
    Ok(())
}

/// A source file's text, even where Git ignores it or a link leads to it.
pub(super) fn text(repo: &Repo, path: &str) -> Result<String> {
    let bytes = repo.own_file(path, repo.limits().file_bytes)?.ok_or_else(|| {
        Error::usage(format!("`{path}` leads to no file"))
            .help("restore the file, or remove the link")
    })?;
    a0kit_text::decode(bytes).map_err(|place| Error::not_utf8(path, place))
}
