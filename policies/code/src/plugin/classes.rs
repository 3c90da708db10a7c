//! Following a name to the function or class that it stands for.

use a0kit_sdk::A0;
use python::ast::Expr;
use python::{Binding, Module, ScopeId, ScopeKind, Symbol, join, split_root};

use super::{File, Plugin, Target};

/// How many imports and base classes are followed.
const MAX_DEPTH: usize = 6;

/// A function or class of the plugin.
#[derive(Clone, Copy)]
pub struct Definition<'p> {
    pub file: &'p File,
    pub module: &'p Module<'p>,
    pub scope: ScopeId,
}

impl Plugin {
    /// The top-level names of a file that may be subclasses of `base`, in the order of the
    /// alphabet. A0 uses the last.
    pub fn subclasses<'p>(&self, a0: A0, file: &'p File, base: &str) -> Vec<&'p str> {
        let Some(module) = file.module() else { return Vec::new() };
        let may_be = |name: &str, binding: &Binding| match *binding {
            Binding::Import(at) if name == "*" => {
                matches!(file.resolved[at].target, Target::Own(_))
            }
            Binding::Import(at) => {
                let imported = file.resolved[at].full_name();
                last(&imported) != last(base) && self.may_derive(a0, &imported, base, MAX_DEPTH)
            }
            Binding::Definition(_) => {
                self.may_derive(a0, &join(&file.name.dotted, name), base, MAX_DEPTH)
            }
            // A factory may make the class.
            Binding::Value(Expr::Call(_), _) => {
                name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
            }
            _ => false,
        };
        let names = module.scopes[Module::TOP].bindings.iter();
        let names = names.filter(|(name, bindings)| bindings.iter().any(|it| may_be(name, it)));
        let mut names: Vec<_> = names.map(|(name, _)| *name).collect();
        names.sort_unstable();
        names
    }

    fn may_derive(&self, a0: A0, class: &str, base: &str, depth: usize) -> bool {
        if class == base || depth == 0 {
            return class == base;
        }
        let is_own = self.names.in_plugin(class).is_some();
        let meanings = self.names.meanings(a0, class);
        // A class behind an import that fails is judged by its name, so as not to report twice.
        meanings.is_empty() && last(class).ends_with(last(base))
            || meanings.iter().any(|(symbol, _)| match symbol {
                Symbol::Alias(target) => self.may_derive(a0, target, base, depth - 1),
                Symbol::Class(bases) => bases.iter().any(|it| {
                    let is_out_of_sight = it == Symbol::ANYTHING
                        || split_root(it).0 == "usr" && !self.names.is_known(a0, it);
                    is_own && (is_out_of_sight || self.is_computed(a0, it, depth))
                        || self.may_derive(a0, it, base, depth - 1)
                }),
                _ => false,
            })
    }

    /// Whether a name of the plugin is given its value by code, as in `Base = find_base()`.
    fn is_computed(&self, a0: A0, name: &str, depth: usize) -> bool {
        let is_value = |(symbol, _): &(Symbol, _)| match symbol {
            Symbol::Alias(target) => depth > 0 && self.is_computed(a0, target, depth - 1),
            symbol => *symbol == Symbol::Value,
        };
        self.names.in_plugin(name).is_some() && self.names.meanings(a0, name).iter().any(is_value)
    }

    /// What the dotted name `root.rest` stands for where `scope` of `file` reads it.
    pub fn definition<'p>(
        &'p self,
        file: &'p File,
        scope: ScopeId,
        root: &str,
        rest: &str,
    ) -> Option<Definition<'p>> {
        self.follow(file, scope, root, rest, MAX_DEPTH)
    }

    /// The function or class that `expr` names in the body of `within`.
    pub fn callee<'p>(&'p self, within: Definition<'p>, expr: &Expr) -> Option<Definition<'p>> {
        let (root, rest) = Module::dotted(expr)?;
        if matches!(root, "self" | "cls") {
            let class = within.module.scopes[within.scope].parent?;
            return self.member(Definition { scope: class, ..within }, &rest, MAX_DEPTH);
        }
        self.definition(within.file, within.scope, root, &rest)
    }

    fn follow<'p>(
        &'p self,
        file: &'p File,
        scope: ScopeId,
        root: &str,
        rest: &str,
        depth: usize,
    ) -> Option<Definition<'p>> {
        let (module, depth) = (file.module()?, depth.checked_sub(1)?);
        module.lookup(root, scope).iter().rev().find_map(|binding| match *binding {
            Binding::Definition(scope) => {
                self.member(Definition { file, module, scope }, rest, depth)
            }
            Binding::Import(at) if matches!(file.resolved[at].target, Target::Own(_)) => {
                let name = match module.imports[at] {
                    python::Import { name: None, alias: None, .. } => join(root, rest),
                    _ => join(&file.resolved[at].full_name(), rest),
                };
                name.rmatch_indices('.').find_map(|(dot, _)| {
                    let (root, rest) = split_root(&name[dot + 1..]);
                    self.follow(self.file_of(&name[..dot])?, Module::TOP, root, rest, depth)
                })
            }
            _ => None,
        })
    }

    /// A class's own or inherited member. An empty `name` gives the class.
    fn member<'p>(
        &'p self,
        class: Definition<'p>,
        name: &str,
        depth: usize,
    ) -> Option<Definition<'p>> {
        if name.is_empty() {
            return Some(class);
        }
        let scope = &class.module.scopes[class.scope];
        let ScopeKind::Class(node) = scope.kind else { return None };
        if scope.bindings.contains_key(name) {
            return Some(Definition {
                scope: class.module.definitions(class.scope, name).last()?,
                ..class
            });
        }
        node.bases().iter().filter_map(Module::dotted).find_map(|(root, rest)| {
            self.follow(class.file, scope.parent?, root, &join(&rest, name), depth)
        })
    }
}

fn last(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
