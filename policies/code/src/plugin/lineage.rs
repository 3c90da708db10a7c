//! A class with its base classes, in the order in which Python searches them.

use std::cell::Cell;

use a0kit_sdk::A0;
use python::ast::{Expr, StmtClassDef};
use python::{Binding, Module, ScopeId, ScopeKind, Symbol, join, split_root};

use super::{Definition, File, Plugin, Target};

/// How many imports, aliases and base classes are followed.
const MAX_DEPTH: usize = 8;
/// Imports of `*` may run in a circle.
const MAX_STEPS: usize = 400;
/// So may base classes.
const MAX_CLASSES: usize = 32;

/// What stands behind a name that may be a class.
#[derive(Clone, PartialEq)]
pub enum Class<'p> {
    Own(Definition<'p>),
    A0(String),
    /// A class of a library, or no class at all.
    Foreign,
    Unknown,
}

/// Where a class gets a member from.
pub enum Member<'p> {
    Own(Definition<'p>),
    /// This class of A0.
    A0(String),
    Unknown,
}

/// A class, followed by its bases.
#[derive(Clone)]
pub struct Lineage<'p>(pub Vec<Class<'p>>);

impl<'p> Lineage<'p> {
    /// Whether it is a subclass of this class of A0, and not that class itself.
    pub fn derives_from(&self, base: &str) -> bool {
        self.0.iter().skip(1).any(|class| matches!(class, Class::A0(name) if name == base))
    }

    pub fn is_partly_unknown(&self) -> bool {
        self.0.contains(&Class::Unknown)
    }

    /// The class itself, if the plugin defines it.
    pub fn own(&self) -> Option<Definition<'p>> {
        match self.0.first()? {
            Class::Own(class) => Some(*class),
            _ => None,
        }
    }

    pub fn member(&self, plugin: &Plugin, a0: A0, name: &str) -> Member<'p> {
        let found = self.0.iter().find_map(|class| match class {
            Class::Own(class) => {
                let scope = &class.module.scopes[class.scope];
                match scope.bindings.get(name).and_then(|all| all.last()) {
                    _ if class.class().is_none_or(is_rewritten) => Some(Member::Unknown),
                    Some(&Binding::Definition(scope)) => {
                        Some(Member::Own(Definition { scope, ..*class }))
                    }
                    Some(_) => Some(Member::Unknown),
                    None => None,
                }
            }
            Class::A0(class) => {
                let has =
                    Symbol::is_implicit(name) || plugin.names.is_known(a0, &join(class, name));
                has.then(|| Member::A0(class.clone()))
            }
            Class::Foreign | Class::Unknown => Some(Member::Unknown),
        });
        found.unwrap_or(Member::Unknown)
    }
}

/// Whether a decorator or a metaclass may change its methods.
fn is_rewritten(class: &StmtClassDef) -> bool {
    !class.decorator_list.is_empty() || !class.keywords().is_empty()
}

impl Plugin {
    /// The class that a top-level name of a file stands for, with its bases.
    pub fn lineage<'p>(&'p self, a0: A0, file: &'p File, name: &str) -> Lineage<'p> {
        let steps = Cell::new(0);
        let search = Search { plugin: self, a0, steps: &steps, heir: None };
        let mut classes = Vec::new();
        search.ancestors(search.name(file, Module::TOP, name, MAX_DEPTH), &mut classes);
        // A base that several classes share is searched after the last of them.
        let is_last = |at: &usize| !classes[at + 1..].contains(&classes[*at]);
        Lineage((0..classes.len()).filter(is_last).map(|at| classes[at].clone()).collect())
    }

    /// The class that an expression names in the body of `within`.
    pub fn class_named<'p>(&'p self, a0: A0, within: Definition<'p>, expr: &Expr) -> Class<'p> {
        let steps = Cell::new(0);
        let search = Search { plugin: self, a0, steps: &steps, heir: None };
        search.expr(within.file, within.scope, expr, MAX_DEPTH)
    }
}

#[derive(Clone, Copy)]
struct Search<'p, 'a> {
    plugin: &'p Plugin,
    a0: A0<'a>,
    steps: &'a Cell<usize>,
    /// The class whose bases are looked for. It may have the name of one of them.
    heir: Option<Definition<'p>>,
}

impl<'p> Search<'p, '_> {
    fn ancestors(self, class: Class<'p>, all: &mut Vec<Class<'p>>) {
        if all.len() > MAX_CLASSES {
            return all.push(Class::Unknown);
        }
        let bases: Vec<_> = match &class {
            Class::Own(own) => {
                let search = Self { heir: Some(*own), ..self };
                let around = own.module.scopes[own.scope].parent.unwrap_or(Module::TOP);
                let bases = own.class().into_iter().flat_map(StmtClassDef::bases);
                let bases = bases.map(|it| it.as_subscript_expr().map_or(it, |it| &it.value));
                let is_bare = |it: &&Expr| {
                    matches!(own.module.original_name(it, around), "object" | "ABC" | "Generic")
                };
                let bases = bases.filter(|it| !is_bare(it));
                bases.map(|it| search.expr(own.file, around, it, MAX_DEPTH)).collect()
            }
            Class::A0(name) => match self.symbol(name) {
                Some(Symbol::Class(bases)) => {
                    bases.iter().map(|it| self.in_a0(it, MAX_DEPTH)).collect()
                }
                _ => Vec::new(),
            },
            Class::Foreign | Class::Unknown => Vec::new(),
        };
        all.push(class);
        bases.into_iter().for_each(|base| self.ancestors(base, all));
    }

    fn expr(self, file: &'p File, scope: ScopeId, expr: &Expr, depth: usize) -> Class<'p> {
        match Module::dotted(expr) {
            Some((root, rest)) => self.name(file, scope, &join(root, &rest), depth),
            None if expr.is_literal_expr() => Class::Foreign,
            None => Class::Unknown,
        }
    }

    fn name(self, file: &'p File, scope: ScopeId, name: &str, depth: usize) -> Class<'p> {
        let depth =
            depth.checked_sub(1).filter(|_| self.steps.replace(self.steps.get() + 1) < MAX_STEPS);
        let (Some(module), Some(depth)) = (file.module(), depth) else {
            return Class::Unknown;
        };
        let (root, rest) = split_root(name);
        let is_heir = |binding: &&Binding| {
            matches!(**binding, Binding::Definition(scope)
                if self.heir == Some(Definition { file, module, scope }))
        };
        let bindings: Vec<_> =
            module.lookup(root, scope).iter().filter(|it| !is_heir(it)).collect();
        match in_force(file, module, &bindings) {
            Some(Binding::Definition(scope)) if rest.is_empty() => {
                match module.scopes[scope].kind {
                    ScopeKind::Class(_) => Class::Own(Definition { file, module, scope }),
                    _ => Class::Foreign,
                }
            }
            Some(Binding::Value(value, scope)) if rest.is_empty() => {
                self.expr(file, scope, value, depth)
            }
            Some(Binding::Import(at)) => {
                let name = match module.imports[at] {
                    python::Import { name: None, alias: None, .. } => name.to_owned(),
                    _ => join(&file.resolved[at].full_name(), rest),
                };
                self.imported(&file.resolved[at].target, &name, depth)
            }
            None if bindings.is_empty() => {
                let stars = file.imports().filter(|(import, _)| import.name == Some("*"));
                let found =
                    stars.map(|(_, it)| self.imported(&it.target, &join(&it.module, name), depth));
                let clearest = found.max_by_key(|class| match class {
                    Class::Foreign => 0,
                    Class::Unknown => 1,
                    Class::Own(_) | Class::A0(_) => 2,
                });
                clearest.unwrap_or(Class::Foreign)
            }
            _ => Class::Unknown,
        }
    }

    fn imported(self, target: &Target, name: &str, depth: usize) -> Class<'p> {
        match target {
            Target::Library => Class::Foreign,
            Target::A0 => self.in_a0(name, depth),
            Target::Legacy => self.in_a0(split_root(name).1, depth),
            Target::Own(_) if self.plugin.file_of(name).is_some() => Class::Foreign,
            Target::Own(_) => {
                let mut dots = name.rmatch_indices('.').map(|(dot, _)| dot);
                let home = dots.find_map(|dot| Some((self.plugin.file_of(&name[..dot])?, dot)));
                home.map_or(Class::Unknown, |(file, dot)| {
                    self.name(file, Module::TOP, &name[dot + 1..], depth)
                })
            }
            Target::Undeclared | Target::OtherPlugin(_) => Class::Unknown,
        }
    }

    fn in_a0(self, name: &str, depth: usize) -> Class<'p> {
        match self.symbol(name) {
            None if name != Symbol::ANYTHING => Class::Unknown,
            Some(Symbol::Class(_)) => Class::A0(name.to_owned()),
            Some(Symbol::Alias(_)) if depth == 0 => Class::Unknown,
            Some(Symbol::Alias(target)) => self.in_a0(&target, depth - 1),
            _ => Class::Foreign,
        }
    }

    fn symbol(self, name: &str) -> Option<Symbol> {
        let meanings = self.plugin.names.meanings(self.a0, name);
        let on_target = meanings.iter().filter(|(_, support)| support.on_target);
        on_target.map(|(symbol, _)| symbol).max_by_key(|it| matches!(it, Symbol::Class(_))).cloned()
    }
}

/// The one of a name's bindings that holds in A0, if that is plain.
fn in_force<'a>(file: &File, module: &Module, bindings: &[&Binding<'a>]) -> Option<Binding<'a>> {
    let import = |binding: &Binding| match *binding {
        Binding::Import(at) => Some((&module.imports[at], &file.resolved[at])),
        _ => None,
    };
    let is_tried = import(bindings.first()?).is_some_and(|(it, _)| it.site.guard.is_some());
    let works = |it: &&&Binding| {
        import(it).is_some_and(|(_, it)| it.support.on_target && it.target != Target::Undeclared)
    };
    match bindings {
        [only] => Some(**only),
        // What follows an import under `try` is a stand-in for when it fails.
        _ if is_tried => bindings.iter().find(works).map(|it| **it),
        [.., last @ Binding::Definition(_)] => Some(**last),
        _ => None,
    }
}
