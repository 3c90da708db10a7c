//! Asking the facts about a name.

use a0kit_sdk::{A0, Finding, Releases};
use a0kit_text::{is_typo, nearest};
use syntax::paths;

/// Which A0s have a name.
#[derive(Clone, Copy)]
pub(crate) struct Support {
    pub on_target: bool,
    pub releases: Releases,
}

impl Support {
    pub fn of(a0: A0, kind: &str, name: &str) -> Self {
        let facts = a0.lookup(kind, name);
        let releases = facts.iter().fold(Releases::NONE, |all, fact| all | fact.releases);
        Self { on_target: facts.iter().any(|fact| fact.on_target), releases }
    }

    /// Narrows the plugin's range of releases to these.
    pub fn bound(self, a0: A0, reason: &str, path: &str, offset: usize) {
        if !self.releases.is_empty() && !self.releases.has_first(a0.releases().len()) {
            a0.needs_releases(self.releases, reason, path, offset);
        }
    }

    /// Completes the finding on a name that the target lacks. `known` are those that it has.
    pub fn explain(self, a0: A0, finding: Finding, name: &str, known: &[String]) -> Finding {
        let near = nearest(stem(name), known.iter().map(|it| stem(it)));
        let near = known.iter().filter(|it| Some(stem(it)) == near);
        let near = near.max_by_key(|it| paths::parent(it) == paths::parent(name));
        let finding = match (a0.releases_in_words(self.releases), near) {
            (Some(others), _) => {
                finding.help(format!("it is in A0 {others}: require that, or do without"))
            }
            (None, Some(near)) => finding.help(format!("did you mean `{near}`?")),
            (None, None) => finding,
        };
        match near {
            Some(near) if self.releases.is_empty() && is_typo(name, near) => finding,
            _ => a0.lower_if_maybe_new(finding, self.releases),
        }
    }
}

/// Of a URL only this tells what was meant, since folders and extensions are much alike.
fn stem(name: &str) -> &str {
    paths::file_name(name).split('.').next().unwrap_or(name)
}

/// What follows `prefix` in the names of one kind that the target has.
pub(crate) fn names(a0: A0, kind: &str, prefix: &str) -> Vec<String> {
    let facts = a0.search(kind, prefix).into_iter().filter(|fact| fact.on_target);
    facts.map(|fact| fact.name[prefix.len()..].to_owned()).collect()
}

/// The target as a message names it, such as `A0 2.6`.
pub(crate) fn target(a0: A0) -> String {
    a0.target().release.map_or_else(|| "this A0".to_owned(), |release| format!("A0 {release}"))
}
