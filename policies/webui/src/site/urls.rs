//! Where a URL leads.

use a0kit_sdk::Repo;
use javascript::UNKNOWN_PART;
use syntax::paths;

use super::file::is_served;
use super::{File, Site};
use crate::facts::{self, Support};
use crate::outline::Usage;
use crate::{ANY, Export};

pub(crate) enum Destination {
    /// A path inside the plugin.
    Plugin(String),
    /// A URL of A0 or of one of its built-in plugins.
    A0(String),
}

impl Site {
    /// None for what cannot be judged: other hosts, templates, bare modules, routes of the
    /// server and the files of other user plugins.
    pub fn follow(&self, repo: &Repo, file: &File, url: &str, usage: Usage) -> Option<Destination> {
        let beside = format!("plugins/{}/{}", self.name, paths::parent(&file.inner));
        let is_import = matches!(usage, Usage::Import | Usage::LateImport);
        let url = url.split(['?', '#']).next()?;
        let is_bare = is_import && !url.starts_with(['.', '/']);
        if is_bare || url.starts_with("//") || url.contains([':', '{', '%', '$', '<', UNKNOWN_PART])
        {
            return None;
        }
        let from = |base| self.resolve(repo, base, url);
        match usage {
            Usage::Component | Usage::Modal if url.starts_with("components/") => from(""),
            Usage::Component | Usage::Modal => from("components"),
            _ if !file.document.is_markup => from(&beside),
            // A page may be opened by itself, or be put into A0's.
            _ => {
                let bases = match (self.is_spliced(file), file.document.is_whole_page()) {
                    (true, false) => ["", ""],
                    (true, true) => ["", &beside],
                    (false, _) => [&beside, ""],
                };
                let [likely, other] = bases.map(from);
                let exists = |it: &Option<_>| it.as_ref().is_some_and(|it| self.exists(repo, it));
                if !exists(&likely) && exists(&other) { other } else { likely }
            }
        }
    }

    fn resolve(&self, repo: &Repo, base: &str, mut url: &str) -> Option<Destination> {
        let mut base = if url.starts_with('/') { "" } else { base };
        // A browser stops at the root when a URL climbs above it.
        while let Some(rest) = url.strip_prefix("../") {
            (base, url) = (paths::parent(base), rest);
        }
        let path = paths::join(base, url).filter(|path| !paths::extension(path).is_empty())?;
        let of_plugin = path.strip_prefix("usr/").unwrap_or(&path).strip_prefix("plugins/");
        match of_plugin.and_then(|rest| rest.split_once('/')) {
            Some((name, inner)) if name == self.name => Some(Destination::Plugin(inner.to_owned())),
            Some((name, inner)) if !repo.a0().lookup("plugin", name).is_empty() => {
                Some(Destination::A0(format!("/plugins/{name}/{inner}")))
            }
            Some(_) => None,
            None if path.starts_with("api/") => None,
            None => Some(Destination::A0(format!("/{path}"))),
        }
    }

    fn exists(&self, repo: &Repo, destination: &Destination) -> bool {
        match destination {
            Destination::Plugin(inner) => self.serves(repo, inner),
            Destination::A0(url) => Support::of(repo.a0(), "asset", url).on_target,
        }
    }

    pub fn serves(&self, repo: &Repo, inner: &str) -> bool {
        is_served(inner) && self.ships(repo, inner)
    }

    /// The names that a module exports. None unless all of them are known.
    pub fn exports(&self, repo: &Repo, module: &Destination) -> Option<Vec<String>> {
        let names = match module {
            Destination::Plugin(inner) => {
                let file = self
                    .file(inner)
                    .filter(|it| it.outline.is_complete() && !it.document.is_markup)?;
                file.outline.defines.exports.keys().cloned().collect()
            }
            Destination::A0(url) => {
                Some(facts::names(repo.a0(), "webui-export", &format!("{url}#")))
                    .filter(|names| !names.is_empty())?
            }
        };
        Some(names).filter(|names: &Vec<String>| names.iter().all(|it| it != ANY))
    }

    /// What `file` gets when it imports `name` from `url`.
    pub fn export(&self, repo: &Repo, file: &File, url: &str, name: &str) -> Option<Export> {
        match self.follow(repo, file, url, Usage::Import)? {
            Destination::Plugin(inner) => {
                self.file(&inner)?.outline.defines.exports.get(name).cloned()
            }
            Destination::A0(url) => {
                let facts = repo.a0().lookup("webui-export", &format!("{url}#{name}"));
                facts.iter().find(|fact| fact.on_target).map(|fact| Export::of_detail(&fact.detail))
            }
        }
    }
}
