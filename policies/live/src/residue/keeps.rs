//! What a plugin leaves on purpose.

use a0kit_sdk::{Outcome, Repo};
use serde::Deserialize;
use syntax::requirements;

use super::globs::Globs;

#[derive(Deserialize)]
struct Entry {
    path: Option<String>,
    package: Option<String>,
    reason: String,
}

pub struct Keep<T> {
    pub covers: T,
    pub reason: String,
}

fn all<T>(repo: &Repo, covers: impl Fn(&Entry) -> Option<T>) -> Outcome<Vec<Keep<T>>> {
    let entries = repo.setting::<Vec<Entry>>("keeps")?.into_iter().flatten();
    Ok(entries.filter_map(|it| Some(Keep { covers: covers(&it)?, reason: it.reason })).collect())
}

/// With their names in normal form.
pub fn packages(repo: &Repo) -> Outcome<Vec<Keep<String>>> {
    all(repo, |entry| entry.package.as_deref().map(requirements::normalize))
}

/// A kept folder is kept with all that is in it. A relative path starts at A0's folder.
pub fn paths(repo: &Repo) -> Outcome<Vec<Keep<Globs>>> {
    all(repo, |entry| {
        let path = entry.path.as_deref()?;
        let root = if path.starts_with('/') { "" } else { "/a0/" };
        let path = format!("{root}{}", path.trim_start_matches("./").trim_end_matches('/'));
        Some(Globs::new([format!("{path}/**"), path]))
    })
}

#[cfg(test)]
mod tests {
    use a0kit_sdk::live::json;
    use a0kit_sdk::testing::Fixture;

    use super::*;

    #[test]
    fn a_kept_path_is_a_file_a_folder_or_a_glob() {
        let keeps = ["usr/notes/", "/data/*.db", "/odd/[x"]
            .map(|path| json!({ "path": path, "reason": "the user's" }));
        let kept = paths(&Fixture::new().setting("keeps", &json!(keeps).to_string()).repo());
        let is_kept = |path| kept.iter().flatten().any(|keep| keep.covers.matches(path));
        for path in ["/a0/usr/notes", "/a0/usr/notes/a/.b", "/data/x.db", "/odd/[x"] {
            assert!(is_kept(path), "{path}");
        }
        for path in ["/a0/usr/notes2", "/data/deep/x.db", "/data"] {
            assert!(!is_kept(path), "{path}");
        }
    }
}
