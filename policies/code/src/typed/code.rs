//! Runs inference on the plugin, once for all rules.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use a0kit_sdk::{A0, Repo};
use python::ast::Expr;
use python::{FxHashMap, FxHashSet, Import, Module, Node, ScopeKind, join};
use types::{Name, Place, Program, Type};

use super::probes::Probes;
use crate::plugin::{Execution, File, Plugin, Resolved, Target};

/// Looking for a similar name takes time for each name that there is, so only so many findings of a
/// rule get a suggestion.
const MAX_SUGGESTIONS: usize = 50;

pub struct Code<'p> {
    pub program: Program<'p>,
    pub a0: A0<'p>,
    /// The files that parse and may run in A0's process, numbered as in a [`Place`].
    pub files: Vec<(&'p File, &'p Module<'p>)>,
    /// One for each file.
    pub probes: Rc<Vec<Probes>>,
    plugin: &'p Plugin,
    words: OnceCell<FxHashSet<String>>,
    suggestions: Cell<usize>,
}

/// An expression that runs, with its file.
#[derive(Clone, Copy)]
pub struct Spot<'p> {
    pub file: &'p File,
    pub module: &'p Module<'p>,
    pub node: &'p Node<'p>,
    pub place: Place,
}

impl<'p> Code<'p> {
    pub fn new(repo: &'p Repo, plugin: &'p Plugin) -> Self {
        // A script that only a person or a skill starts has a process of its own, and can be large.
        let is_apart = |file: &File| file.execution == Execution::ByHand && !file.is_plugin_code();
        let files: Vec<_> = plugin.parsed().filter(|(file, _)| !is_apart(file)).collect();
        let a0 = repo.a0();
        let known = repo.memo("", || {
            let stems: FxHashSet<_> =
                plugin.parsed().map(|(file, _)| last_part(&file.name.dotted)).collect();
            let target = |file: &File, import: &Import, resolved: &Resolved| {
                // A script finds the plugin's files before those of A0 and of Python.
                let may_be_own = file.execution != Execution::Loaded
                    && matches!(resolved.target, Target::A0 | Target::Library)
                    && [last_part(import.module), import.member()]
                        .iter()
                        .any(|it| stems.contains(it));
                let name = bound(import, resolved)?;
                Some(if may_be_own { join(&plugin.package, &name) } else { name })
            };
            let inputs = files.iter().map(|&(file, module)| types::File {
                name: &file.name.dotted,
                module,
                imports: file.imports().map(|(import, it)| target(file, import, it)).collect(),
            });
            Program::new(inputs.collect(), arguments(a0, plugin, &files), Some(a0)).knowledge()
        });
        let modules = files.iter().map(|(_, module)| *module).collect();
        let probes =
            repo.memo("", || files.iter().map(|(_, module)| Probes::new(module)).collect());
        Self {
            program: Program::resume(Rc::clone(&*known), modules, Some(a0)),
            a0,
            files,
            probes,
            plugin,
            words: OnceCell::new(),
            suggestions: Cell::new(0),
        }
    }

    /// Every expression of the files that are meant to run in A0, but for those in annotations.
    pub fn spots(&self) -> impl Iterator<Item = Spot<'p>> {
        self.spots_and_annotations().filter(|spot| !spot.node.site.annotation)
    }

    pub fn spots_and_annotations(&self) -> impl Iterator<Item = Spot<'p>> {
        let files = self.files.iter().enumerate().filter(|(_, (file, _))| file.is_plugin_code());
        files.flat_map(|(at, &(file, module))| {
            let running = module.nodes.iter().filter(|node| !node.site.typing_only);
            running.map(move |node| Spot {
                file,
                module,
                node,
                place: Place { file: at, scope: node.site.scope },
            })
        })
    }

    pub fn probes(&self, spot: Spot) -> &Probes {
        &self.probes[spot.place.file]
    }

    /// Counts one suggestion, and tells whether it may be made.
    pub fn may_suggest(&self) -> bool {
        self.suggestions.replace(self.suggestions.get() + 1) < MAX_SUGGESTIONS
    }

    /// Every name, attribute and text that the plugin reads or imports.
    pub fn words(&self) -> &FxHashSet<String> {
        let of_file = |(_, module): (_, &'p Module<'p>)| {
            let attributes = module
                .nodes
                .iter()
                .filter_map(|it| Some(it.expr.as_attribute_expr()?.attr.as_str()));
            (module.reads.iter().copied().chain(attributes))
                .chain(module.strings.iter().map(|it| it.0))
                .chain(module.imports.iter().map(Import::member))
        };
        self.words
            .get_or_init(|| self.plugin.parsed().flat_map(of_file).map(str::to_owned).collect())
    }

    /// The type of an expression that stands in the same scope as `spot`.
    pub fn type_of(&self, spot: Spot<'p>, expr: &'p Expr) -> Type {
        self.program.type_of(spot.place, expr)
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The absolute name of what an import binds, unless the import fails.
fn bound(import: &Import, resolved: &Resolved) -> Option<String> {
    if !resolved.support.on_target || resolved.target == Target::Legacy {
        return None;
    }
    // `import a.b.c` binds `a`.
    let unbound = match (import.name, import.alias) {
        (None, None) => import.module.matches('.').count(),
        _ => 0,
    };
    let name = join(&resolved.module, &resolved.member);
    name.rsplitn(unbound + 1, '.').last().map(str::to_owned)
}

/// The types of what A0 passes to the plugin's extensions and hooks.
fn arguments(
    a0: A0,
    plugin: &Plugin,
    files: &[(&File, &Module)],
) -> FxHashMap<(Place, Name), Type> {
    let points: FxHashMap<_, _> =
        plugin.extensions().map(|it| (&it.file.inner, it.point)).collect();
    let mut given = FxHashMap::default();
    for (at, (file, module)) in files.iter().enumerate() {
        for (id, scope) in module.scopes.iter().enumerate() {
            let ScopeKind::Function(function) = scope.kind else { continue };
            let prefix = match (points.get(&file.inner), scope.parent) {
                (Some(point), _) if function.name.as_str() == "execute" => {
                    format!("point/{point}/")
                }
                (None, Some(Module::TOP)) if file.inner == "hooks.py" => {
                    format!("hook/{}/", function.name)
                }
                _ => continue,
            };
            for fact in a0.search("argument-type", &prefix).into_iter().filter(|it| it.on_target) {
                let parameter = (Place { file: at, scope: id }, fact.name[prefix.len()..].into());
                given.insert(parameter, Type::parse(&fact.detail));
            }
        }
    }
    given
}
