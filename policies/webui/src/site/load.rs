//! Reads the plugin's web files.

use std::cell::OnceCell;
use std::rc::Rc;

use a0kit_sdk::{Outcome, Repo};
use syntax::{Manifest, Unbuilt, paths};

use super::file::is_served;
use super::{File, Site};
use crate::{ANY, Document, Outline, facts};

impl Site {
    pub fn load(repo: &Repo) -> Outcome<Rc<Self>> {
        repo.memo("", || Self::read(repo).map(Rc::new)).as_ref().clone()
    }

    fn read(repo: &Repo) -> Outcome<Self> {
        let directives = facts::names(repo.a0(), "webui-directive", "");
        let (mut files, mut libraries) = (Vec::new(), Vec::new());
        for (inner, entry) in repo.shipped()?.filter(|(inner, _)| is_served(inner)) {
            if is_library(inner) {
                let is_script = matches!(&*paths::extension(inner), "js" | "mjs");
                libraries.extend(is_script.then(|| entry.path.clone()));
            } else if let Some(document) = Document::read(repo, &entry.path, &directives)? {
                let outline = Outline::of(&document);
                files.push(File { inner: inner.to_owned(), document, outline, is_loaded: false });
            }
        }
        let manifest = Manifest::load(repo).ok();
        let mut site = Self {
            name: manifest.as_ref().and_then(Manifest::name).unwrap_or("-").to_owned(),
            files,
            folder: repo.plugin_path("")?,
            unbuilt: Unbuilt::load(repo),
            libraries,
            library_text: OnceCell::new(),
            python_text: OnceCell::new(),
        };
        for (at, is_loaded) in site.loaded().into_iter().enumerate() {
            let mut references = std::mem::take(&mut site.files[at].outline.refers.all);
            let file = &site.files[at];
            references
                .retain(|it| !it.global.as_ref().is_some_and(|name| site.replaces(file, name)));
            (site.files[at].outline.refers.all, site.files[at].is_loaded) = (references, is_loaded);
        }
        Ok(site)
    }

    /// Whether a global name of A0's, such as `openModal`, may mean the plugin's own function.
    pub fn replaces(&self, file: &File, name: &str) -> bool {
        let data = &file.outline.defines.data;
        data.contains(name)
            || self.defines(|it| {
                it.globals.contains(name) || data.contains(ANY) && it.keys.contains(name)
            })
    }
}

fn is_library(inner: &str) -> bool {
    inner.contains(".min.")
        || inner.split('/').any(|part| matches!(part, "vendor" | "node_modules"))
}
