//! What a plugin leaves on purpose.

use a0kit_sdk::{Outcome, Repo};
use serde::Deserialize;

use super::globs::Globs;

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
pub fn paths(repo: &Repo) -> Outcome<Globs> {
    let kept = all(repo)?.filter_map(|keep| keep.path).flat_map(|path| {
        let root = if path.starts_with('/') { "" } else { "/a0/" };
        let path = format!("{root}{}", path.trim_start_matches("./").trim_end_matches('/'));
        [format!("{path}/**"), path]
    });
    Ok(Globs::new(kept))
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
            assert!(kept.matches(path), "{path}");
        }
        for path in ["/a0/usr/notes2", "/data/deep/x.db", "/data"] {
            assert!(!kept.matches(path), "{path}");
        }
    }
}
