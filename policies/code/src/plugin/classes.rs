//! Following a name to the function or class that it stands for.

use python::ast::{Expr, StmtClassDef, StmtFunctionDef};
use python::{Binding, Module, ScopeId, ScopeKind, join, split_root};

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

impl<'p> Definition<'p> {
    pub fn function(self) -> Option<&'p StmtFunctionDef> {
        match self.module.scopes[self.scope].kind {
            ScopeKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn class(self) -> Option<&'p StmtClassDef> {
        match self.module.scopes[self.scope].kind {
            ScopeKind::Class(class) => Some(class),
            _ => None,
        }
    }
}

impl PartialEq for Definition<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.scope == other.scope && self.file.path == other.file.path
    }
}

impl Plugin {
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
