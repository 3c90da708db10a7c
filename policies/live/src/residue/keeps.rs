//! What a plugin leaves on purpose, and the patterns that name paths.

use a0kit_sdk::{Outcome, Repo};
use glob::{MatchOptions, Pattern};
use serde::Deserialize;

#[derive(Deserialize)]
struct Keep {
    path: Option<String>,
    package: Option<String>,
}

fn all(repo: &Repo) -> Outcome<impl Iterator<Item = Keep>> {
    Ok(repo.setting::<Vec<Keep>>("keeps")?.into_iter().flatten())
}

pub fn packages(repo: &Repo) -> Outcome<Vec<String>> {
    Ok(all(repo)?.filter_map(|keep| keep.package).collect())
}

/// A kept folder is kept with all that is in it. A relative path starts at A0's folder.
pub fn paths(repo: &Repo) -> Outcome<Paths> {
    let kept = all(repo)?.filter_map(|keep| keep.path).flat_map(|path| {
        let root = if path.starts_with('/') { "" } else { "/a0/" };
        let path = format!("{root}{}", path.trim_start_matches("./").trim_end_matches('/'));
        [format!("{path}/**"), path]
    });
    Ok(Paths::new(kept))
}

/// Globs in which only `**` crosses folders. One that does not parse stands for itself.
pub struct Paths(Vec<Pattern>);

impl Paths {
    pub fn new(globs: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let parse =
            |glob: &str| Pattern::new(glob).or_else(|_| Pattern::new(&Pattern::escape(glob)));
        Self(globs.into_iter().filter_map(|glob| parse(glob.as_ref()).ok()).collect())
    }

    pub fn has(&self, path: &str) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        self.0.iter().any(|glob| glob.as_str() == path || glob.matches_with(path, options))
    }
}

#[cfg(test)]
mod tests {
    use a0kit_sdk::testing::Fixture;

    use super::*;

    #[test]
    fn a_kept_path_is_a_file_a_folder_or_a_glob() {
        let keeps = r#"[{"path":"usr/notes/"},{"path":"/data/*.db"},{"path":"/odd/[x"}]"#;
        let kept = paths(&Fixture::new().setting("keeps", keeps).repo()).unwrap();
        for path in ["/a0/usr/notes", "/a0/usr/notes/a/.b", "/data/x.db", "/odd/[x"] {
            assert!(kept.has(path), "{path}");
        }
        for path in ["/a0/usr/notes2", "/data/deep/x.db", "/data"] {
            assert!(!kept.has(path), "{path}");
        }
    }
}
