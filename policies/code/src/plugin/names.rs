//! Whether a dotted name exists, in A0 or in the plugin.

use std::cell::{Cell, RefCell};
use std::ops::BitOr;
use std::rc::Rc;

use a0kit_sdk::{A0, Outcome, Repo};
use python::{FxHashMap, ModuleName, Symbol, is_identifier, join, split_root};

use super::File;
use crate::releases::{Support, names_on_target};

/// Aliases and star imports may run in a circle. A name that takes longer is taken to exist.
const MAX_STEPS: usize = 400;

type Meanings = Rc<Vec<(Symbol, Support)>>;

pub struct Names {
    package: String,
    /// All of the plugin's names, and those of A0 that were asked for.
    known: RefCell<FxHashMap<String, Meanings>>,
}

impl Names {
    pub(super) fn new(repo: &Repo, package: &str, files: &[File]) -> Outcome<Self> {
        let mut known: FxHashMap<String, Meanings> = FxHashMap::default();
        let mut add = |name: String, symbol: Symbol| {
            let (meanings, meaning) = (known.entry(name).or_default(), (symbol, Support::ALL));
            if !meanings.contains(&meaning) {
                Rc::make_mut(meanings).push(meaning);
            }
        };
        let opaque = || Symbol::Module(vec![Symbol::ANYTHING.to_owned()]);
        for file in files {
            match file.module() {
                Some(module) => {
                    module.symbols(&file.name).into_iter().for_each(|(it, is)| add(it, is))
                }
                None => add(file.name.dotted.clone(), opaque()),
            }
        }
        add(package.to_owned(), Symbol::Module(Vec::new()));
        for (inner, _) in repo.shipped()? {
            let is_opaque = inner.ends_with(".so");
            if is_opaque || inner.ends_with(".py") {
                let name = ModuleName::new(package, inner.split('.').next().unwrap_or(inner));
                let folders = name.packages().take_while(|it| it.len() > package.len());
                folders.for_each(|it| add(it.to_owned(), Symbol::Module(Vec::new())));
                if is_opaque {
                    add(name.dotted, opaque());
                }
            }
        }
        Ok(Self { package: package.to_owned(), known: RefCell::new(known) })
    }

    /// The part of a name that follows the plugin's package.
    pub fn in_plugin<'a>(&self, name: &'a str) -> Option<&'a str> {
        match name.strip_prefix(&self.package)? {
            "" => Some(""),
            rest => rest.strip_prefix('.'),
        }
    }

    /// What is defined under exactly this name, and in which A0s.
    pub fn meanings(&self, a0: A0, name: &str) -> Meanings {
        if let Some(known) = self.known.borrow().get(name) {
            return known.clone();
        }
        let facts =
            if self.in_plugin(name).is_some() { Vec::new() } else { a0.lookup("symbol", name) };
        let meanings = facts.iter().map(|it| (Symbol::from_detail(&it.detail), Support::of([it])));
        let meanings = Rc::new(meanings.collect::<Vec<_>>());
        self.known.borrow_mut().insert(name.to_owned(), meanings.clone());
        meanings
    }

    /// Whether any A0, or the plugin, has exactly this name.
    pub fn is_known(&self, a0: A0, name: &str) -> bool {
        !self.meanings(a0, name).is_empty()
    }

    /// Where `from module import member` works. `member` may be empty.
    pub fn importable(&self, a0: A0, module: &str, member: &str) -> Support {
        let is_opaque = |name: &str| {
            let opaque = (Symbol::Module(vec![Symbol::ANYTHING.to_owned()]), Support::ALL);
            self.in_plugin(name).is_some() && self.meanings(a0, name).contains(&opaque)
        };
        let meanings = self.meanings(a0, module);
        if meanings.is_empty()
            && module.match_indices('.').any(|(dot, _)| is_opaque(&module[..dot]))
        {
            return Support::ALL;
        }
        let modules = meanings.iter().filter(|(symbol, _)| matches!(symbol, Symbol::Module(_)));
        let found = modules.fold(Support::NONE, |all, (_, support)| all | *support);
        found & self.support(a0, &join(module, member))
    }

    /// Where the name exists. What lies outside A0 and the plugin is taken to exist.
    pub fn support(&self, a0: A0, name: &str) -> Support {
        Search { names: self, a0, steps: Cell::new(0) }.name(name)
    }

    /// The shortest start of a name that the target lacks, as its owner and its last part.
    pub fn first_missing<'a>(&self, a0: A0, name: &'a str) -> Option<(&'a str, &'a str)> {
        let mut ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
        let end = ends.find(|&end| !self.support(a0, &name[..end]).on_target)?;
        Some(name[..end].rsplit_once('.').unwrap_or(("", &name[..end])))
    }

    /// The member of `owner` that `missing` probably misspells.
    pub fn suggest(&self, a0: A0, owner: &str, missing: &str) -> Option<String> {
        let prefix = format!("{owner}.");
        let names = match self.in_plugin(owner) {
            Some(_) => {
                let known = self.known.borrow();
                known
                    .iter()
                    .filter(|(_, it)| !it.is_empty())
                    .map(|(name, _)| name.clone())
                    .collect()
            }
            None => {
                // A package holds thousands of names, and few typos are in the first letters.
                let start: String = missing.trim_start_matches('_').chars().take(2).collect();
                let starting =
                    |lead| names_on_target(a0, "symbol", &format!("{prefix}{lead}{start}"));
                [starting(""), starting("_")].concat()
            }
        };
        let members = names.iter().filter_map(|name| name.strip_prefix(&prefix));
        a0kit_text::nearest(missing, members.filter(|it| is_identifier(it)))
            .map(|it| join(owner, it))
    }
}

struct Search<'a> {
    names: &'a Names,
    a0: A0<'a>,
    steps: Cell<usize>,
}

impl Search<'_> {
    fn name(&self, name: &str) -> Support {
        let (root, rest) = match self.names.in_plugin(name) {
            Some(rest) => (self.names.package.as_str(), rest),
            None => split_root(name),
        };
        if self.names.is_known(self.a0, root) { self.below(root, rest) } else { Support::ALL }
    }

    /// Where `owner` exists and has `rest`.
    fn below(&self, owner: &str, rest: &str) -> Support {
        if self.steps.replace(self.steps.get() + 1) > MAX_STEPS {
            return Support::ALL;
        }
        let (member, further) = split_root(rest);
        let has = |symbol: &Symbol, support: Support| match symbol {
            _ if rest.is_empty() || Symbol::is_implicit(member) => Support::ALL,
            Symbol::Value => Support::ALL,
            Symbol::Alias(target) => self.name(&join(target, rest)),
            Symbol::Module(sources) | Symbol::Class(sources) => {
                let own = join(owner, member);
                // A member of its own hides those of its sources.
                let lacking = support.without(self.below(&own, ""));
                let sources = sources.iter().filter(|_| lacking != Support::NONE);
                let inherited = sources.map(|source| lacking & self.name(&join(source, rest)));
                inherited.fold(self.below(&own, further), Support::bitor)
            }
        };
        let meanings = self.names.meanings(self.a0, owner);
        let each = meanings.iter().map(|(symbol, support)| *support & has(symbol, *support));
        each.fold(Support::NONE, Support::bitor)
    }
}
