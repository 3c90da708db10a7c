//! What is known of code outside the program: A0's facts, and part of the standard library.

use std::sync::LazyLock;

use a0kit_sdk::A0;
use python::{Symbol, split_root};

use crate::{Declaration, Type};

/// A line that names the version of Python, and then sorted lines of a name, a tab and its
/// declaration. `stdlib.py` beside this crate's manifest writes it.
const STANDARD: &str = include_str!("stdlib.tsv");

static ROWS: LazyLock<Vec<(&str, &str)>> =
    LazyLock::new(|| STANDARD.lines().filter_map(|row| row.split_once('\t')).collect());

#[derive(Clone, Copy)]
pub(crate) struct Library<'a> {
    /// None while A0 itself is read.
    pub a0: Option<A0<'a>>,
    /// False when the target runs another Python than the table describes.
    pub has_standard: bool,
}

#[derive(Clone)]
pub(crate) enum Entry {
    Declared(Declaration),
    /// An import of this name.
    Alias(String),
}

impl<'a> Library<'a> {
    pub fn new(a0: Option<A0<'a>>) -> Self {
        let versions = a0.map(|a0| a0.search("python", "")).unwrap_or_default();
        let described = STANDARD.lines().next().unwrap_or_default();
        let has_standard = versions.iter().all(|it| !it.on_target || described == it.name);
        Self { a0, has_standard }
    }

    pub fn is_standard(name: &str) -> bool {
        Self::standard(split_root(name).0).is_some()
    }

    fn standard(name: &str) -> Option<&'static str> {
        ROWS.binary_search_by_key(&name, |(name, _)| name).ok().map(|at| ROWS[at].1)
    }

    /// The details of the target's facts.
    pub fn details(self, kind: &str, name: &str) -> Vec<String> {
        let facts = self.a0.into_iter().flat_map(|a0| a0.lookup(kind, name));
        facts.filter(|fact| fact.on_target).map(|fact| fact.detail).collect()
    }

    pub fn entry(self, name: &str) -> Option<Entry> {
        if Self::is_standard(name) {
            // What the language has built in keeps its methods from one version to the next.
            let is_current =
                self.has_standard || Self::standard(split_root(name).0) == Some("class");
            let detail = Self::standard(name).filter(|_| is_current)?;
            return Some(Entry::Declared(Declaration::parse(detail)));
        }
        if let [detail] = &self.details("declaration", name)[..] {
            return Some(Entry::Declared(Declaration::parse(detail)));
        }
        let symbols: Vec<_> =
            self.details("symbol", name).iter().map(|it| Symbol::from_detail(it)).collect();
        Some(match &symbols[..] {
            [] => return None,
            [Symbol::Alias(target)] => Entry::Alias(target.clone()),
            [Symbol::Module(sources)] => {
                Entry::Declared(Declaration::Module { is_open: !sources.is_empty() })
            }
            _ => Entry::Declared(Declaration::Value(Type::Unknown)),
        })
    }

    /// The names that a module or a class has itself.
    pub fn members(self, owner: &str) -> Vec<String> {
        let prefix = format!("{owner}.");
        let standard = ROWS.iter().map(|(name, _)| *name).filter(|it| it.starts_with(&prefix));
        let search = |kind| self.a0.into_iter().flat_map(|a0| a0.search(kind, &prefix)).collect();
        let facts: [Vec<_>; 2] = [search("declaration"), search("symbol")];
        let in_a0 = facts.into_iter().flatten().filter(|fact| fact.on_target).map(|fact| fact.name);
        let names = standard.map(str::to_owned).chain(in_a0);
        names.map(|mut name| name.split_off(prefix.len())).filter(|it| !it.contains('.')).collect()
    }
}
