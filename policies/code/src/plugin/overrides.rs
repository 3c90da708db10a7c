//! The plugin's methods that A0 calls, and what it passes to them.

use a0kit_sdk::{A0, Fact, Repo};
use python::FxHashSet;
use python::ast::StmtFunctionDef;
use types::{Arguments, Mismatch, Signature};

use super::{Class, Definition, Entry, Lineage, Member, Plugin, Role};

/// One way in which A0 calls a method of a class that it has loaded.
pub struct LoaderCall {
    pub method: String,
    pub is_async: bool,
    /// Whether the base class leaves the method to its subclasses.
    pub is_abstract: bool,
    /// Whether A0 calls it on the class, and not on an instance.
    pub is_on_class: bool,
    pub passed: Passed,
}

/// The arguments of a call.
#[derive(Clone, Default)]
pub struct Passed {
    pub positional: usize,
    pub keywords: Vec<String>,
    /// Whether further keywords come from a mapping.
    pub is_open: bool,
}

/// A method of the plugin that takes the place of one that A0 calls.
pub struct Override<'p> {
    pub entry: Entry<'p>,
    pub lineage: Lineage<'p>,
    pub definition: Definition<'p>,
    pub function: &'p StmtFunctionDef,
    pub call: LoaderCall,
}

impl LoaderCall {
    /// The calls that the target makes on subclasses of `base`.
    pub fn all(a0: A0, base: &str) -> impl Iterator<Item = Self> {
        let facts = a0.search("loader-call", &format!("{base}."));
        facts.into_iter().filter(|fact| fact.on_target).map(Self::from)
    }
}

impl From<Fact> for LoaderCall {
    fn from(fact: Fact) -> Self {
        let has = |mark| fact.detail.split(' ').any(|word| word == mark);
        Self {
            method: fact.name.rsplit('.').next().unwrap_or_default().to_owned(),
            is_async: has("async"),
            is_abstract: has("abstract"),
            is_on_class: has("class"),
            passed: Passed::parse(&fact.detail),
        }
    }
}

impl Passed {
    /// Reads the detail of a fact.
    pub fn parse(detail: &str) -> Self {
        let words = || detail.split(' ');
        Self {
            positional: words().filter(|word| *word == "_").count(),
            keywords: words().filter_map(|it| Some(it.strip_suffix('=')?.to_owned())).collect(),
            is_open: words().any(|word| word == "**"),
        }
    }

    /// Why the call raises, with a missing argument first. `implicit` counts `self` or `cls`.
    pub fn mismatch(&self, function: &StmtFunctionDef, implicit: usize) -> Option<Mismatch> {
        let arguments = Arguments {
            positional: implicit + self.positional,
            keywords: self.keywords.iter().map(String::as_str).collect(),
            more_positional: false,
            more_keywords: self.is_open,
        };
        Signature::of(function).mismatches(&arguments).pop()
    }
}

impl Plugin {
    /// Methods that a decorator may change are left out. A base class counts only through its heirs.
    pub fn overrides<'p>(&'p self, repo: &Repo) -> Vec<Override<'p>> {
        let a0 = repo.a0();
        let entries = self.entries(repo).into_iter().filter(|it| !it.file.is_shared_base());
        let loaded: Vec<_> =
            entries.filter_map(|it| Some((it, self.loaded_class(a0, it)?))).collect();
        let key = |it: &Definition<'p>| (it.file.path.as_str(), it.scope);
        let own = |class: &Class<'p>| match class {
            Class::Own(definition) => Some(key(definition)),
            _ => None,
        };
        let bases: FxHashSet<_> =
            loaded.iter().flat_map(|(_, heir)| &heir.0[1..]).filter_map(own).collect();
        let heirs =
            loaded.iter().filter(|(_, it)| own(&it.0[0]).is_none_or(|it| !bases.contains(&it)));
        let all = heirs.flat_map(|(entry, lineage)| self.overrides_in(a0, *entry, lineage));
        let mut seen = FxHashSet::default();
        all.filter(|it| seen.insert((key(&it.definition), it.entry.role))).collect()
    }

    fn overrides_in<'p>(
        &self,
        a0: A0,
        entry: Entry<'p>,
        lineage: &Lineage<'p>,
    ) -> Vec<Override<'p>> {
        // A handler with its own `handle_request` calls `process` as it likes.
        let is_bypassed = entry.role == Role::Handler
            && !matches!(lineage.member(self, a0, "handle_request"), Member::A0(_));
        let calls = LoaderCall::all(a0, entry.role.base());
        let found = calls.filter(|call| !(call.is_abstract && is_bypassed)).filter_map(|call| {
            let Member::Own(definition) = lineage.member(self, a0, &call.method) else {
                return None;
            };
            let function = definition.function().filter(|it| is_plain(it))?;
            Some(Override { entry, lineage: lineage.clone(), definition, function, call })
        });
        found.collect()
    }
}

impl Override<'_> {
    /// How many arguments Python passes by itself.
    pub fn implicit(&self) -> usize {
        let is_bound = is_decorated_with(self.function, "classmethod")
            || !self.call.is_on_class && !is_decorated_with(self.function, "staticmethod");
        is_bound.into()
    }
}

fn is_plain(function: &StmtFunctionDef) -> bool {
    let harmless = ["classmethod", "extensible", "override", "staticmethod"];
    harmless.iter().filter(|it| is_decorated_with(function, it)).count()
        == function.decorator_list.len()
}

fn is_decorated_with(function: &StmtFunctionDef, name: &str) -> bool {
    let mut names = function.decorator_list.iter().filter_map(|it| it.expression.as_name_expr());
    names.any(|it| it.id == name)
}
