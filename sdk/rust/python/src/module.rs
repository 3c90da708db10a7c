//! What one walk of a file has noted, and how its names resolve.

use std::iter::successors;
use std::ops::Range;

use ruff_python_ast::{
    Expr, ExprAttribute, ExprCall, ExprName, Stmt, StmtClassDef, StmtFunctionDef,
};

use crate::{FxHashMap, join, split_root};

/// An index into [`Module::scopes`].
pub type ScopeId = usize;

/// The index of one file. Every list is in the order of the walk.
#[derive(Default)]
pub struct Module<'a> {
    pub scopes: Vec<Scope<'a>>,
    /// Every expression. Each comes before those inside it.
    pub nodes: Vec<Node<'a>>,
    /// One for each imported name.
    pub imports: Vec<Import<'a>>,
    pub calls: Vec<Call<'a>>,
    /// Whole chains such as `a.b.c`, that start at a name and are read.
    pub attributes: Vec<(&'a ExprAttribute, Site)>,
    /// Assignments to an attribute or an item.
    pub stores: Vec<Store<'a>>,
    /// Lists and tuples that hold a string, as a command does.
    pub sequences: Vec<(&'a [Expr], Site)>,
    /// String literals and the fixed parts of f-strings. Doc strings are left out.
    pub strings: Vec<(&'a str, Range<usize>)>,
    /// Every plain name that is read.
    pub reads: Vec<&'a str>,
    pub(crate) guards: Vec<Guard<'a>>,
    /// Which of its scope's bindings a name can hold, by the offset where it is read.
    pub(crate) reaching: FxHashMap<usize, Range<usize>>,
    /// The annotation of each `name: annotation = value`, by the offset of the value.
    pub(crate) annotations: FxHashMap<usize, &'a Expr>,
    /// Whether it has an `if __name__ == "__main__"` block.
    pub is_script: bool,
}

/// An expression with what surrounds it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub expr: &'a Expr,
    /// None when it is a direct part of its statement.
    pub parent: Option<&'a Expr>,
    pub statement: &'a Stmt,
    pub site: Site,
}

/// The circumstances under which a node runs.
#[derive(Clone, Copy, Default)]
pub struct Site {
    pub scope: ScopeId,
    /// The innermost of [`Module::guards`] around it, within its function.
    pub guard: Option<usize>,
    /// The guard in whose handler it stands.
    pub fallback_of: Option<usize>,
    /// Under `if TYPE_CHECKING`, so it never runs.
    pub typing_only: bool,
    /// Under `if __name__ == "__main__"`.
    pub script_only: bool,
    /// Under any `if` or `case`, or after `and` or `or`.
    pub conditional: bool,
    /// In an annotation.
    pub annotation: bool,
}

pub struct Scope<'a> {
    pub kind: ScopeKind<'a>,
    pub parent: Option<ScopeId>,
    pub bindings: FxHashMap<&'a str, Vec<Binding<'a>>>,
    /// Its part of [`Module::nodes`], which holds that of the scopes inside it.
    pub nodes: Range<usize>,
    /// The names of its `global` statements.
    pub(crate) globals: Vec<(&'a str, ruff_text_size::TextRange)>,
    pub returns: Vec<&'a Expr>,
    /// The offsets of its `raise` and `assert` statements.
    pub raises: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum ScopeKind<'a> {
    Module,
    Class(&'a StmtClassDef),
    Function(&'a StmtFunctionDef),
    Lambda,
    Comprehension { lazy: bool },
}

/// What a statement puts under a name.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// An index into [`Module::imports`].
    Import(usize),
    /// A function or a class, by its own scope.
    Definition(ScopeId),
    /// An assigned value, with the scope that evaluates it.
    Value(&'a Expr, ScopeId),
    /// The target of a `for`, with the iterable and the scope that evaluates it.
    Element(&'a Expr, ScopeId),
    /// An annotation without a value.
    Annotation(&'a Expr),
    /// A parameter, with its default.
    Parameter(Option<&'a Expr>),
    Unknown,
}

/// One imported name, or a call of `import_module` with a literal.
pub struct Import<'a> {
    /// The number of leading dots.
    pub level: usize,
    /// What follows those dots; it may be empty.
    pub module: &'a str,
    /// What `from` takes from the module; it may be `*`.
    pub name: Option<&'a str>,
    pub alias: Option<&'a str>,
    /// Where `module` is written. The names of one `from` statement share it.
    pub module_span: Range<usize>,
    /// Where `name` is written, or else the module.
    pub name_span: Range<usize>,
    pub site: Site,
}

impl<'a> Import<'a> {
    /// The name that it takes from the module, unless that is `*`.
    pub fn member(&self) -> &'a str {
        self.name.filter(|name| *name != "*").unwrap_or_default()
    }

    /// The name that it binds.
    pub fn bound(&self) -> &'a str {
        self.alias.or(self.name).unwrap_or(split_root(self.module).0)
    }

    /// The dotted name of what it binds. A relative one keeps its leading dots.
    pub fn target(&self) -> String {
        match (self.name, self.alias) {
            (None, None) => self.bound().to_owned(),
            _ => ".".repeat(self.level) + &join(self.module, self.member()),
        }
    }
}

pub struct Call<'a> {
    pub node: &'a ExprCall,
    /// The last part of the callee's name, before any `import … as`. Empty when it has none.
    pub name: &'a str,
    pub site: Site,
}

impl<'a> Call<'a> {
    pub fn argument(&self, keyword: &str, position: usize) -> Option<&'a Expr> {
        self.node.arguments.find_argument_value(keyword, position)
    }

    pub fn keyword(&self, keyword: &str) -> Option<&'a Expr> {
        Some(&self.node.arguments.find_keyword(keyword)?.value)
    }
}

pub struct Store<'a> {
    pub target: &'a Expr,
    pub value: &'a Expr,
    pub scope: ScopeId,
}

/// A `try` statement, or `with suppress(…)`.
pub struct Guard<'a> {
    pub outer: Option<usize>,
    /// The handlers that do not end in `raise`.
    pub handlers: Vec<Handler<'a>>,
}

pub struct Handler<'a> {
    /// The last part of each exception's name. A bare `except` catches `BaseException`.
    pub catches: Vec<&'a str>,
    pub span: Range<usize>,
    pub recovery: Recovery,
}

/// Whether code has another way to do what its `try` failed to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recovery {
    /// It ignores the failure, or only reports it.
    None,
    /// The code after it, or its caller, may make up for the failure.
    Maybe,
    /// It uses another value or makes another call.
    Fallback,
}

impl<'a> Module<'a> {
    /// The scope of the file itself.
    pub const TOP: ScopeId = 0;

    /// A scope, then those around it.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// Everything that `name` may stand for where `scope` reads it. A built-in has nothing.
    pub fn lookup(&self, name: &str, scope: ScopeId) -> &[Binding<'a>] {
        self.owner(name, scope).map_or(&[], |owner| &self.scopes[owner].bindings[name])
    }

    /// The scope whose variable `name` is, where `scope` reads it.
    pub fn owner(&self, name: &str, scope: ScopeId) -> Option<ScopeId> {
        self.enclosing(scope)
            // Methods do not see the names of their class.
            .filter(|&id| id == scope || !matches!(self.scopes[id].kind, ScopeKind::Class(_)))
            .find(|&id| self.scopes[id].bindings.contains_key(name))
    }

    /// Like [`Self::lookup`], but without what is assigned only later or is overwritten by then.
    pub fn reaching(&self, name: &ExprName, scope: ScopeId) -> &[Binding<'a>] {
        match (self.scopes[scope].bindings.get(&*name.id), self.reaching.get(&span(name).start)) {
            (Some(all), Some(range)) => &all[range.start..range.end.min(all.len())],
            _ => self.lookup(&name.id, scope),
        }
    }

    /// The annotation that goes with a [`Binding::Value`].
    pub fn annotation_of(&self, value: &Expr) -> Option<&'a Expr> {
        self.annotations.get(&span(value).start).copied()
    }

    /// The expressions of a scope and of the scopes inside it.
    pub fn nodes_of(&self, scope: ScopeId) -> &[Node<'a>] {
        &self.nodes[self.scopes[scope].nodes.clone()]
    }

    /// The functions and classes that `scope` itself defines under `name`.
    pub fn definitions(&self, scope: ScopeId, name: &str) -> impl Iterator<Item = ScopeId> {
        let bindings = self.scopes[scope].bindings.get(name).into_iter().flatten();
        bindings.filter_map(|binding| match binding {
            Binding::Definition(scope) => Some(*scope),
            _ => None,
        })
    }

    /// The import that `name` stands for. `None` as a stand-in for a failed import is ignored.
    pub fn imported(&self, name: &str, scope: ScopeId) -> Option<usize> {
        let mut bindings = (self.lookup(name, scope).iter())
            .filter(|binding| !matches!(binding, Binding::Value(Expr::NoneLiteral(_), _)));
        let &Binding::Import(first) = bindings.next()? else { return None };
        let same = |binding: &Binding| {
            matches!(*binding, Binding::Import(other)
                if self.imports[other].target() == self.imports[first].target())
        };
        bindings.all(same).then_some(first)
    }

    /// The dotted name behind an expression that starts at an imported name.
    pub fn qualify(&self, expr: &Expr, scope: ScopeId) -> Option<String> {
        let (root, rest) = Self::dotted(expr)?;
        Some(join(&self.imports[self.imported(root, scope)?].target(), &rest))
    }

    /// Splits `a.b.c` into `a` and `b.c`.
    pub fn dotted(mut expr: &Expr) -> Option<(&str, String)> {
        let mut parts = Vec::new();
        while let Expr::Attribute(attribute) = expr {
            parts.push(attribute.attr.as_str());
            expr = &attribute.value;
        }
        parts.reverse();
        Some((expr.as_name_expr()?.id.as_str(), parts.join(".")))
    }

    /// The innermost handler that swallows one of these exceptions when it is raised at `site`.
    pub fn handler(&self, site: Site, exceptions: &[&str]) -> Option<&Handler<'a>> {
        successors(site.guard, |&guard| self.guards[guard].outer)
            .flat_map(|guard| &self.guards[guard].handlers)
            .find(|handler| handler.catches.iter().any(|caught| exceptions.contains(caught)))
    }

    /// Whether the code around an import goes on when it fails.
    pub fn catches_failure_of(&self, import: &Import) -> bool {
        let caught = ["ImportError", "ModuleNotFoundError", "Exception", "BaseException"];
        self.handler(import.site, &caught).is_some()
    }

    /// A function's or class's `__qualname__`, as its parts and without `<locals>`.
    pub fn qualified_name(&self, scope: ScopeId) -> Vec<&'a str> {
        let name = |id: ScopeId| match self.scopes[id].kind {
            ScopeKind::Class(class) => Some(class.name.as_str()),
            ScopeKind::Function(function) => Some(function.name.as_str()),
            _ => None,
        };
        let mut parts: Vec<_> = self.enclosing(scope).filter_map(name).collect();
        parts.reverse();
        parts
    }

    /// The last part of the name in `expr`, before any `import … as`.
    pub fn original_name<'e>(&self, expr: &'e Expr, scope: ScopeId) -> &'e str
    where
        'a: 'e,
    {
        match expr {
            Expr::Attribute(attribute) => attribute.attr.as_str(),
            Expr::Name(name) => match self.lookup(&name.id, scope) {
                [Binding::Import(import), ..] => self.imports[*import].name.unwrap_or(&name.id),
                _ => name.id.as_str(),
            },
            _ => "",
        }
    }
}

/// The bytes of the file that a node covers.
pub fn span(node: impl ruff_text_size::Ranged) -> std::ops::Range<usize> {
    node.range().into()
}
