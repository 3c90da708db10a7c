//! The files that A0 takes a class from, and which class it takes.

use std::ops::Range;

use a0_files::loaded::in_profile;
use a0kit_sdk::{A0, Repo};
use python::ast::Expr;
use python::{Binding, Module, ScopeKind, span};
use syntax::paths;

use super::{Definition, File, Lineage, Plugin, Target};
use crate::releases::Support;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role<'p> {
    Tool,
    Handler,
    /// With its point.
    Extension(&'p str),
}

impl<'p> Role<'p> {
    /// What A0 takes the file at this path in a plugin for.
    pub fn of(path: &'p str) -> Option<Self> {
        let inner = in_profile(path).unwrap_or(path);
        match paths::parent(inner) {
            _ if !path.ends_with(".py") || path.ends_with("/__init__.py") => None,
            _ if path.starts_with("api/") => Some(Self::Handler),
            "tools" => Some(Self::Tool),
            folder => folder.strip_prefix("extensions/python/").map(Self::Extension),
        }
    }

    /// The class that A0 looks for a subclass of.
    pub fn base(self) -> &'static str {
        match self {
            Self::Tool => "helpers.tool.Tool",
            Self::Handler => "helpers.api.ApiHandler",
            Self::Extension(_) => "helpers.extension.Extension",
        }
    }
}

/// A file that lies where A0 looks for a tool, an API handler or an extension.
#[derive(Clone, Copy)]
pub struct Entry<'p> {
    pub file: &'p File,
    pub module: &'p Module<'p>,
    pub role: Role<'p>,
}

/// A top-level name of an entry that may be a subclass of the one that A0 looks for.
pub struct Candidate<'p> {
    pub name: &'p str,
    pub lineage: Lineage<'p>,
}

impl Plugin {
    /// At a point that nothing calls, `extension/unknown-point` says why a file is dead.
    pub fn entries(&self, repo: &Repo) -> Vec<Entry<'_>> {
        let entries = self.files.iter().filter_map(|file| {
            Some(Entry { file, role: Role::of(&file.inner)?, module: file.module()? })
        });
        let is_called = |entry: &Entry| match entry.role {
            Role::Extension(point) => self.callers(repo, point).any != Support::NONE,
            Role::Tool | Role::Handler => true,
        };
        entries.filter(is_called).collect()
    }

    /// The names of a file that may be subclasses of `base`, sorted. A0 takes the last.
    pub fn subclasses<'p>(&'p self, a0: A0, file: &'p File, base: &str) -> Vec<Candidate<'p>> {
        let Some(module) = file.module() else { return Vec::new() };
        let may_be_class = |name: &str, binding: &Binding| match *binding {
            Binding::Definition(scope) => matches!(module.scopes[scope].kind, ScopeKind::Class(_)),
            Binding::Import(at) if name == "*" => {
                matches!(file.resolved[at].target, Target::Own(_))
            }
            Binding::Import(at) => !module.imports[at].site.typing_only,
            Binding::Value(value, _) => {
                matches!(value, Expr::Call(_) | Expr::Name(_) | Expr::Attribute(_))
            }
            _ => false,
        };
        let names = module.scopes[Module::TOP].bindings.iter();
        let names = names.filter(|(name, all)| all.iter().any(|it| may_be_class(name, it)));
        let mut found: Vec<_> = names
            .map(|(name, _)| Candidate { name, lineage: self.lineage(a0, file, name) })
            .filter(|it| it.lineage.derives_from(base) || it.is_doubtful())
            .collect();
        // Any name may come with `*`.
        found.sort_unstable_by_key(|it| (it.name == "*", it.name));
        found
    }

    /// The class that A0 takes from an entry, if that is certain and is the one that was meant.
    pub fn loaded_class<'p>(&'p self, a0: A0, entry: Entry<'p>) -> Option<Lineage<'p>> {
        let mut all = self.subclasses(a0, entry.file, entry.role.base());
        let taken = all.pop().filter(|it| it.lineage.derives_from(entry.role.base()))?;
        let hides_another = all.iter().any(|it| it.is_hidden_by(&taken, entry.file).is_some());
        (!hides_another).then_some(taken.lineage)
    }
}

impl<'p> Candidate<'p> {
    /// Whether a factory, or code that is out of sight, may supply a class under this name.
    fn is_doubtful(&self) -> bool {
        let name = self.name.trim_start_matches('_');
        let is_camel_case =
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        self.name == "*"
            || self.lineage.is_partly_unknown() && (is_camel_case || self.lineage.own().is_some())
    }

    /// Its class, if `file` defines it and no part of it runs because A0 takes another.
    pub fn is_hidden_by(&self, taken: &Self, file: &File) -> Option<Definition<'p>> {
        let class = self.lineage.own().filter(|it| it.file.path == file.path)?;
        let is_inherited = taken.lineage.0.contains(&self.lineage.0[0]);
        let adds_nothing = class.module.scopes[class.scope].bindings.is_empty()
            && self.lineage.0[1..] == taken.lineage.0[..];
        (!is_inherited && !adds_nothing).then_some(class)
    }
}

impl Entry<'_> {
    /// The top-level function called `method`, or the class that has one.
    pub fn defines(&self, method: &str) -> Option<Range<usize>> {
        self.top_level().find_map(|(scope, name)| {
            let is_class = matches!(scope.kind, ScopeKind::Class(_));
            (name == method || is_class && scope.bindings.contains_key(method)).then(|| span(name))
        })
    }

    /// The first function or class that nothing in the file uses.
    pub fn first_unused(&self) -> Option<Range<usize>> {
        let mut names = self.top_level().map(|(_, name)| name);
        names.find(|name| !self.module.reads.contains(&name.as_str())).map(span)
    }

    fn top_level(&self) -> impl Iterator<Item = (&python::Scope<'_>, &python::ast::Identifier)> {
        let top = self.module.scopes.iter().filter(|scope| scope.parent == Some(Module::TOP));
        top.filter_map(|scope| match scope.kind {
            ScopeKind::Class(class) => Some((scope, &class.name)),
            ScopeKind::Function(function) => Some((scope, &function.name)),
            _ => None,
        })
    }
}
