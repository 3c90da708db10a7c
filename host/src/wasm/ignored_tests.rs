//! The scenarios that are on disk and not in the repository, because Git ignores them.

use crate::repo::Repo;

/// The key of `settings.get` that lists them. A rule may learn their names, and never reads them.
pub(super) const SETTING: &str = "a0kit:ignored-tests";

const PLACES: [&str; 3] = ["tests/e2e/behaviour.mjs", "tests/e2e/features", "tests/e2e/specs"];

/// Sorted. Links are not followed.
pub(super) fn list(repo: &Repo) -> Vec<String> {
    let Ok(dir) = repo.dir() else { return Vec::new() };
    let (mut pending, mut ignored) = (Vec::from(PLACES.map(String::from)), Vec::new());
    for _ in 0..repo.limits().files {
        let Some(path) = pending.pop() else { break };
        match dir.symlink_metadata(&path) {
            Ok(found) if found.is_dir() => {
                let names = dir.read_dir(&path).into_iter().flatten().flatten();
                pending.extend(names.map(|it| format!("{path}/{}", it.file_name().display())));
            }
            Ok(_) if repo.entry(&path).is_none() => ignored.push(path),
            _ => {}
        }
    }
    ignored.sort();
    ignored
}
