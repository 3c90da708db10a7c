//! The files that `build` has yet to make. a0kit warns of them, so no rule has to miss them.

use a0kit_sdk::Repo;

/// Those entries of `build_outputs` that match no file before a build.
pub struct Unbuilt(Vec<String>);

impl Unbuilt {
    pub fn load(repo: &Repo) -> Self {
        Self(repo.setting("a0kit:unbuilt").ok().flatten().unwrap_or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the build may make this path of the repository. Of a glob, only the text before the
    /// first wildcard and after the last one is compared.
    pub fn covers(&self, path: &str) -> bool {
        let is_wildcard = |c| "*?[]{}".contains(c);
        let with_folders = || path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        self.0.iter().any(|pattern| {
            match pattern.split_once(is_wildcard).zip(pattern.rsplit_once(is_wildcard)) {
                Some(((start, _), (_, end))) => {
                    with_folders().any(|it| it.starts_with(start) && it.ends_with(end))
                }
                None => with_folders().any(|it| it == pattern),
            }
        })
    }
}
