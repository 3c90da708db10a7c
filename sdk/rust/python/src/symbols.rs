//! The names that a module exports, in the form of the `symbol` facts.

use ruff_python_ast::{Expr, StmtClassDef};

use crate::{Binding, Module, ScopeId, ScopeKind, join};

/// What stands behind a dotted name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// A module or a package, with the modules that it imports `*` from.
    Module(Vec<String>),
    /// A class, with its bases.
    Class(Vec<String>),
    /// Another name for this one.
    Alias(String),
    /// A function or a value. Its attributes are not known.
    Value,
}

/// Bases that give a class no attribute that code would read from the class itself.
const BARE_BASES: [&str; 5] =
    ["object", "abc.ABC", "typing.Generic", "typing.Protocol", "enum.Enum"];

impl Symbol {
    /// Among the sources of a module or a class, this one may supply any name.
    pub const ANYTHING: &str = "*";

    /// Whether Python itself may supply a name, as it does `__name__`. These are never listed.
    pub fn is_implicit(name: &str) -> bool {
        name.starts_with("__") && name.ends_with("__")
    }

    /// The detail of its fact.
    pub fn detail(&self) -> String {
        let with = |word: &str, names: &[String]| {
            names.iter().fold(word.to_owned(), |detail, name| detail + " " + name)
        };
        match self {
            Self::Module(sources) => with("module", sources),
            Self::Class(bases) => with("class", bases),
            Self::Alias(target) => format!("alias {target}"),
            Self::Value => String::new(),
        }
    }

    /// Reads the detail of a fact. One that a later version has added counts as a value.
    pub fn from_detail(detail: &str) -> Self {
        let (word, rest) = detail.split_once(' ').unwrap_or((detail, ""));
        let names = || rest.split_terminator(' ').map(str::to_owned).collect();
        match word {
            "module" => Self::Module(names()),
            "class" => Self::Class(names()),
            "alias" => Self::Alias(rest.to_owned()),
            _ => Self::Value,
        }
    }
}

/// The name under which a file is imported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleName {
    pub dotted: String,
    is_package: bool,
}

impl ModuleName {
    /// For a `.py` file at `path` below the package `root`, which may be empty.
    pub fn new(root: &str, path: &str) -> Self {
        let dotted = join(root, &path.trim_end_matches(".py").replace('/', "."));
        match dotted.strip_suffix(".__init__") {
            Some(package) => Self { dotted: package.to_owned(), is_package: true },
            None => Self { dotted, is_package: false },
        }
    }

    /// The packages that hold it, innermost first.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        let own = self.is_package.then_some(self.dotted.as_str());
        own.into_iter().chain(self.dotted.rmatch_indices('.').map(|(dot, _)| &self.dotted[..dot]))
    }

    /// Resolves the leading dots of a name that this module imports.
    pub fn absolute(&self, name: &str) -> String {
        let rest = name.trim_start_matches('.');
        match (name.len() - rest.len()).checked_sub(1) {
            Some(up) => join(self.packages().nth(up).unwrap_or_default(), rest),
            None => name.to_owned(),
        }
    }
}

impl Module<'_> {
    /// The module itself, its top-level names and the attributes of its classes.
    pub fn symbols(&self, name: &ModuleName) -> Vec<(String, Symbol)> {
        let stars = self.imports.iter().filter(|import| import.name == Some("*"));
        let mut sources: Vec<_> = stars.map(|import| name.absolute(&import.target())).collect();
        if self.makes_names() || self.scopes[Self::TOP].bindings.contains_key("__getattr__") {
            sources.push(Symbol::ANYTHING.to_owned());
        }
        let mut symbols = vec![(name.dotted.clone(), Symbol::Module(sources))];
        self.members(Self::TOP, &name.dotted, name, &mut symbols);
        symbols
    }

    /// Whether it writes to `globals()`, or runs code that may.
    pub fn makes_names(&self) -> bool {
        let is_globals = |expr: &Expr| matches!(expr, Expr::Call(call) if self.original_name(&call.func, Self::TOP) == "globals");
        let mut items = self.stores.iter().filter_map(|store| store.target.as_subscript_expr());
        items.any(|item| is_globals(&item.value))
            || self.calls.iter().any(|call| match &*call.node.func {
                Expr::Attribute(method) => call.name != "get" && is_globals(&method.value),
                _ => call.name == "exec",
            })
    }

    fn members(
        &self,
        scope: ScopeId,
        owner: &str,
        name: &ModuleName,
        all: &mut Vec<(String, Symbol)>,
    ) {
        let members = self.scopes[scope].bindings.iter();
        for (member, bindings) in members.filter(|(it, _)| **it != "*" && !Symbol::is_implicit(it))
        {
            let path = join(owner, member);
            for binding in bindings {
                let symbol = match *binding {
                    Binding::Import(import) => {
                        Symbol::Alias(name.absolute(&self.imports[import].target()))
                    }
                    Binding::Definition(inner) => match self.scopes[inner].kind {
                        ScopeKind::Class(class) => {
                            self.members(inner, &path, name, all);
                            Symbol::Class(self.bases(class, scope, name))
                        }
                        _ => Symbol::Value,
                    },
                    _ => Symbol::Value,
                };
                // `from . import sibling` in a package adds nothing to the sibling's own entry.
                let is_itself = matches!(&symbol, Symbol::Alias(target) if *target == path);
                if !is_itself
                    && all.last().is_none_or(|last| (&last.0, &last.1) != (&path, &symbol))
                {
                    all.push((path.clone(), symbol));
                }
            }
        }
    }

    fn bases(&self, class: &StmtClassDef, scope: ScopeId, name: &ModuleName) -> Vec<String> {
        let mut bases = Vec::new();
        for base in class.bases() {
            let base = base.as_subscript_expr().map_or(base, |generic| &generic.value);
            bases.extend(self.meanings(base, scope, name));
        }
        bases.retain(|base| !BARE_BASES.contains(&base.as_str()));
        if !class.keywords().is_empty() {
            bases.push(Symbol::ANYTHING.to_owned());
        }
        bases
    }

    /// The dotted names that a base class may stand for.
    fn meanings(&self, base: &Expr, scope: ScopeId, name: &ModuleName) -> Vec<String> {
        let anything = || Symbol::ANYTHING.to_owned();
        let Some((root, rest)) = Self::dotted(base) else { return vec![anything()] };
        let meaning = |binding: &Binding| match *binding {
            Binding::Import(import) => join(&name.absolute(&self.imports[import].target()), &rest),
            Binding::Definition(class) => {
                join(&join(&name.dotted, &self.qualified_name(class).join(".")), &rest)
            }
            _ => anything(),
        };
        match self.lookup(root, scope) {
            [] if self.scopes[Self::TOP].bindings.contains_key("*") => vec![anything()],
            [] => vec![join(root, &rest)],
            bindings => bindings.iter().map(meaning).collect(),
        }
    }
}
