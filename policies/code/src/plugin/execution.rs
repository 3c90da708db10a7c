//! Which files run and how, and so which imports can find their target.

use a0_files::loaded::is_loaded_by_path;
use python::{FxHashMap, Import, Module, join, split_root};
use syntax::paths;

use super::model::ImportHacks;
use super::{Execution, File, Plugin, Resolved, Spelling, Target, commands};

/// Whether Python finds the plugin's own module under the name that an import gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Importable {
    Yes,
    /// For this reason.
    Maybe(&'static str),
    No,
}

/// One file brings another to run, by an import or by its name.
struct Edge {
    to: usize,
    /// The surest way to run that it can pass on.
    best: Execution,
    is_import: bool,
    is_needed: bool,
}

/// Whether the code cannot do without an import.
pub fn is_needed(module: &Module, import: &Import) -> bool {
    !module.catches_failure_of(import)
        && import.site.fallback_of.is_none()
        && !import.site.conditional
}

impl Plugin {
    /// Sets each file's `execution`, and whether it is imported, named and needed.
    pub(super) fn propagate_execution(&mut self) {
        let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (at, file) in self.files.iter().enumerate() {
            by_name.entry(paths::file_name(&file.inner)).or_default().push(at);
        }
        let edges: Vec<_> = self.files.iter().map(|file| self.edges(file, &by_name)).collect();
        let mut pending: Vec<_> = self.files.iter().map(direct_execution).enumerate().collect();
        while let Some((at, execution)) = pending.pop() {
            if execution < self.files[at].execution {
                self.files[at].execution = execution;
                pending.extend(edges[at].iter().map(|it| (it.to, execution.max(it.best))));
            }
        }
        for (from, edges) in edges.iter().enumerate() {
            for edge in edges.iter().filter(|edge| edge.to != from) {
                self.files[edge.to].is_imported |= edge.is_import;
                self.files[edge.to].is_named |= !edge.is_import;
            }
        }
        let is_run = |at: &usize| direct_execution(&self.files[*at]) <= Execution::Started;
        let mut pending: Vec<_> = (0..self.files.len()).filter(is_run).collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut self.files[at].is_needed, true) {
                pending.extend(edges[at].iter().filter(|it| it.is_needed).map(|it| it.to));
            }
        }
        let any = |hack: fn(&Module) -> bool| {
            self.code().any(|(file, module)| file.execution != Execution::ByHand && hack(module))
        };
        self.import_hacks = ImportHacks {
            edits_path: any(edits_path),
            edits_modules: any(edits_modules),
            makes_links: any(makes_links),
        };
    }

    fn edges(&self, file: &File, by_name: &FxHashMap<&str, Vec<usize>>) -> Vec<Edge> {
        let Some(module) = file.module() else { return Vec::new() };
        let mut edges = Vec::new();
        for (import, own) in file.imports().filter(|(_, it)| matches!(it.target, Target::Own(_))) {
            let name = own.full_name();
            let ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
            let best = if import.site.script_only { Execution::Started } else { Execution::Loaded };
            let is_needed = is_needed(module, import);
            let files = ends.filter_map(|end| self.modules.get(&name[..end]));
            edges.extend(files.map(|&to| Edge { to, best, is_import: true, is_needed }));
        }
        // A sentence that names a file tells the user about it, and does not run it.
        let strings = module.strings.iter().map(|(text, _)| *text).filter(|it| !it.contains(' '));
        let commands: Vec<_> = commands::spawns(module).flat_map(|(_, words)| words).collect();
        for text in
            strings.chain(commands.iter().map(String::as_str)).filter(|it| it.ends_with(".py"))
        {
            let named = by_name.get(paths::file_name(text)).into_iter().flatten();
            let best = Execution::Started;
            edges.extend(named.map(|&to| Edge { to, best, is_import: false, is_needed: false }));
        }
        edges
    }

    /// Whether the import's spelling leads to the plugin's own code.
    pub fn importable(&self, file: &File, import: &Import, spelling: &Spelling) -> Importable {
        let ImportHacks { edits_path, edits_modules, makes_links } = self.import_hacks;
        let is_script = matches!(file.execution, Execution::Started | Execution::ByHand)
            || import.site.script_only
            || !file.is_plugin_code();
        match spelling {
            Spelling::Relative if file.has_no_package() => Importable::No,
            Spelling::Right | Spelling::Relative => Importable::Yes,
            Spelling::Bare | Spelling::Shadowed if is_script => Importable::Yes,
            Spelling::Bare if edits_path => Importable::Yes,
            Spelling::Shadowed if edits_path && self.merges(split_root(import.module).0) => {
                Importable::Maybe(
                    "the plugin edits `sys.path`, which works until two files share a name",
                )
            }
            Spelling::AsBuiltIn | Spelling::Shadowed if makes_links => Importable::Maybe(
                "the plugin makes links, and one may lead from A0's folders to it",
            ),
            _ if edits_modules => Importable::Maybe("the plugin edits `sys.modules`"),
            _ => Importable::No,
        }
    }

    /// Python adds a folder on `sys.path` to A0's of the same name, unless it has an `__init__.py`.
    fn merges(&self, folder: &str) -> bool {
        self.file_of(&join(&self.package, folder)).is_none()
    }

    /// Whether another way of importing the same name works, in a `try` or its handler.
    pub fn has_alternative(&self, file: &File, import: &Import) -> bool {
        let is_tried = import.site.guard.or(import.site.fallback_of).is_some();
        is_tried
            && file.imports().any(|(other, resolved)| {
                (other.bound(), other.site.scope) == (import.bound(), import.site.scope)
                    && other.site.fallback_of != import.site.fallback_of
                    && self.works(file, other, resolved)
            })
    }

    fn works(&self, file: &File, import: &Import, resolved: &Resolved) -> bool {
        resolved.support.on_target
            && match &resolved.target {
                Target::Own(spelling) => self.importable(file, import, spelling) != Importable::No,
                Target::Library | Target::A0 => true,
                Target::Undeclared | Target::Legacy | Target::OtherPlugin(_) => false,
            }
    }
}

impl File {
    /// Whether A0 runs it outside any package. A file that the plugin imports is taken for a
    /// helper that merely lies among the tools or handlers.
    fn has_no_package(&self) -> bool {
        self.inner == "execute.py" || is_loaded_by_path(&self.inner) && !self.is_imported
    }
}

fn direct_execution(file: &File) -> Execution {
    match file.inner.as_str() {
        inner if is_loaded_by_path(inner) => Execution::Loaded,
        "execute.py" => Execution::Started,
        "initialize.py" => Execution::ByHand,
        _ if file.module().is_some_and(|module| module.is_script) => Execution::ByHand,
        _ => Execution::Never,
    }
}

fn edits_path(module: &Module) -> bool {
    let editors = ["insert", "append", "extend", "addsitedir"];
    let calls = module.calls.iter().filter(|call| editors.contains(&call.name));
    let callees = calls.filter_map(|call| module.qualify(&call.node.func, call.site.scope));
    callees
        .chain(stored(module))
        .any(|name| name.starts_with("sys.path") || name.starts_with("site."))
}

fn edits_modules(module: &Module) -> bool {
    let calls = module.calls.iter().filter(|call| call.name == "setdefault");
    let callees = calls.filter_map(|call| module.qualify(&call.node.func, call.site.scope));
    callees.chain(stored(module)).any(|name| name.starts_with("sys.modules"))
}

fn makes_links(module: &Module) -> bool {
    module.calls.iter().any(|call| matches!(call.name, "symlink" | "symlink_to"))
}

/// The imported objects that the module assigns to, or to an item of.
fn stored(module: &Module) -> impl Iterator<Item = String> {
    module.stores.iter().filter_map(|store| {
        let target = store.target.as_subscript_expr().map_or(store.target, |item| &item.value);
        module.qualify(target, store.scope)
    })
}
