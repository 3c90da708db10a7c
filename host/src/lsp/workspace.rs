//! The plugins that the editor has open, each kept up with its documents.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{Diagnostic, Range};
use url::Url;

use super::client::path_of;
use super::documents::{Document, Documents, without_links};
use super::plugin::{Pass, Plugin};
use super::problem::Problem;
use super::root;
use crate::check::Checker;
use crate::util::digest::Digest;

/// The diagnostics of each file, with the version of its text if it is open.
pub(super) type Diagnostics = BTreeMap<Url, (Option<i32>, Vec<Diagnostic>)>;

pub(super) struct Workspace {
    pub documents: Documents,
    checker: Arc<Checker>,
    /// As the editor spells them.
    folders: Vec<PathBuf>,
    /// The repositories of the folders and the documents. None until they are looked for again.
    roots: Option<BTreeSet<PathBuf>>,
    plugins: BTreeMap<PathBuf, Plugin>,
    /// The roots that are due for a full pass.
    due: BTreeSet<PathBuf>,
    /// The components whose optimisation has been started.
    upgraded: HashSet<Digest>,
}

impl Workspace {
    pub(super) fn new(checker: Arc<Checker>, folders: Vec<PathBuf>) -> Self {
        let (documents, roots, plugins, due, upgraded) = Default::default();
        Self { documents, checker, folders, roots, plugins, due, upgraded }
    }

    /// A file was opened, closed, saved or changed on disk.
    pub(super) fn touch(&mut self, uri: &Url) {
        let Some(path) = path_of(uri).map(|path| without_links(&path)) else { return };
        self.due.extend(self.plugins.keys().filter(|root| path.starts_with(root)).cloned());
        self.roots = None;
    }

    /// Gives each plugin whose texts have changed a quick pass.
    pub(super) async fn update(&mut self) {
        let Self { documents, checker, folders, roots, plugins, due, .. } = self;
        let roots = roots.get_or_insert_with(|| {
            let folders = folders.iter().map(|folder| without_links(folder));
            let paths = folders.chain(documents.iter().map(|it| it.path.clone()));
            paths.filter_map(|path| root::find(&path, documents)).collect()
        });
        plugins.retain(|root, _| roots.contains(root));
        due.retain(|root| roots.contains(root));
        for root in roots.iter() {
            let earlier = plugins.get(root);
            if earlier.is_none_or(|it| it.unsaved != documents.unsaved_in(root)) {
                let plugin = Plugin::check(checker, root, documents, earlier, Pass::Quick).await;
                plugins.insert(root.clone(), plugin);
                due.insert(root.clone());
            }
        }
    }

    pub(super) fn has_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// Gives each plugin that is due a full pass. It may be dropped at any point.
    pub(super) async fn check_due(&mut self) {
        while let Some(root) = self.due.first().cloned() {
            let earlier = self.plugins.get(&root);
            let plugin =
                Plugin::check(&self.checker, &root, &self.documents, earlier, Pass::Full).await;
            self.upgrade(&plugin);
            self.due.remove(&root);
            self.plugins.insert(root, plugin);
        }
    }

    /// Quickly compiled code would stay in use for as long as the editor is open.
    fn upgrade(&mut self, plugin: &Plugin) {
        let rules = plugin.subject.iter().flat_map(|subject| &subject.rules);
        let programs = rules.filter(|it| it.rule().is_static()).map(|it| it.member.program());
        let programs: Vec<_> = programs.filter(|it| self.upgraded.insert(it.digest)).collect();
        let runtime = self.checker.runtime.clone();
        tokio::task::spawn_blocking(move || {
            if let Err(error) = programs.iter().try_for_each(|program| runtime.upgrade(program)) {
                tracing::debug!(%error, "a component stays unoptimised");
            }
        });
    }

    /// The innermost plugin that holds a document.
    pub(super) fn plugin_of(&self, document: &Document) -> Option<&Plugin> {
        self.plugins.values().rfind(|plugin| document.path.starts_with(&plugin.root))
    }

    pub(super) fn problems_at(
        &self,
        document: &Document,
        range: Range,
    ) -> Vec<(&Plugin, &Problem)> {
        let all = self.plugins.values().flat_map(|it| it.problems.iter().map(move |one| (it, one)));
        all.filter(|(_, problem)| problem.file == document.path && problem.touches(range)).collect()
    }

    /// How the editor spells a path that has no links in it.
    pub(super) fn uri(&self, file: &Path) -> Option<Url> {
        if let Some(document) = self.documents.at(file) {
            return Some(document.uri.clone());
        }
        let open = self.documents.iter().filter_map(|it| path_of(&it.uri));
        let known: Vec<_> = self.folders.iter().cloned().chain(open).collect();
        let spellings = known.iter().flat_map(|path| path.ancestors()).filter_map(|folder| {
            Some((folder, file.strip_prefix(folder.canonicalize().ok()?).ok()?))
        });
        let nearest = spellings.min_by_key(|(_, rest)| rest.components().count());
        Url::from_file_path(nearest.map_or_else(|| file.into(), |(folder, rest)| folder.join(rest)))
            .ok()
    }

    /// An open document of a plugin has an entry even if nothing is wrong with it.
    pub(super) fn diagnostics(&self) -> Diagnostics {
        let open = self.documents.iter().filter(|document| self.plugin_of(document).is_some());
        let mut by_file: BTreeMap<_, _> = open.map(|it| (&it.path, Vec::new())).collect();
        // A plugin inside another's repository is checked twice.
        let mut seen = HashSet::new();
        for Problem { file, diagnostic, .. } in self.plugins.values().flat_map(|it| &it.problems) {
            if seen.insert((file, diagnostic)) {
                by_file.entry(file).or_default().push(diagnostic.clone());
            }
        }
        let entries = by_file.into_iter().filter_map(|(file, diagnostics)| {
            Some((self.uri(file)?, (self.documents.at(file).map(|it| it.version), diagnostics)))
        });
        entries.collect()
    }
}
