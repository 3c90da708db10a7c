//! Whether the arguments of a call fit a signature.

use std::fmt;

use python::ast::{self, Expr, ParameterWithDefault, StmtFunctionDef};
use python::{FxHashMap, FxHashSet};

use crate::{Kind, Name, Parameter, Signature, Type};

/// The shape of a call.
#[derive(Clone, Debug, Default)]
pub struct Arguments<'a> {
    pub positional: usize,
    pub keywords: Vec<&'a str>,
    /// Whether it has a `*`, which may pass any number more.
    pub more_positional: bool,
    pub more_keywords: bool,
}

impl<'a> From<&'a ast::Arguments> for Arguments<'a> {
    fn from(call: &'a ast::Arguments) -> Self {
        let positional = call.args.iter().filter(|it| !it.is_starred_expr()).count();
        let keywords: Vec<_> = call.keywords.iter().filter_map(|it| it.arg.as_deref()).collect();
        Self {
            positional,
            more_positional: positional < call.args.len(),
            more_keywords: keywords.len() < call.keywords.len(),
            keywords,
        }
    }
}

/// Why Python raises `TypeError` at a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    UnknownKeyword(Name),
    PositionalOnly(Name),
    Twice(Name),
    TooMany { most: usize, given: usize },
    Missing(Vec<Name>),
}

/// Completes a sentence whose subject is the function.
impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownKeyword(name) => write!(f, "takes no `{name}`"),
            Self::PositionalOnly(name) => write!(f, "takes `{name}` only by position"),
            Self::Twice(name) => write!(f, "gets `{name}` both by position and by name"),
            Self::TooMany { most: 0, .. } => f.write_str("takes no argument by position"),
            Self::TooMany { most: 1, given } => {
                write!(f, "takes 1 argument by position, not {given}")
            }
            Self::TooMany { most, given } => {
                write!(f, "takes at most {most} arguments by position, not {given}")
            }
            Self::Missing(names) => write!(f, "needs `{}`", names.join("` and `")),
        }
    }
}

impl Signature {
    /// That of a definition, without its types or decorators.
    pub fn of(function: &StmtFunctionDef) -> Self {
        let parameter = |name: &str, kind, has_default| Parameter {
            name: name.into(),
            kind,
            has_default,
            annotation: Type::Unknown,
        };
        let plain = |kind| {
            move |it: &ParameterWithDefault| parameter(it.name(), kind, it.default.is_some())
        };
        let all = &function.parameters;
        let parameters = (all.posonlyargs.iter().map(plain(Kind::PositionalOnly)))
            .chain(all.args.iter().map(plain(Kind::Either)))
            .chain(all.vararg.iter().map(|it| parameter(&it.name, Kind::MorePositional, false)))
            .chain(all.kwonlyargs.iter().map(plain(Kind::KeywordOnly)))
            .chain(all.kwarg.iter().map(|it| parameter(&it.name, Kind::MoreKeywords, false)));
        Self { is_async: function.is_async, parameters: parameters.collect(), ..Self::default() }
    }

    /// Without the parameter that takes `self` or `cls`.
    pub fn bound(&self) -> Self {
        let mut bound = self.clone();
        if self.positional().next().is_some() {
            bound.parameters.remove(0);
        }
        bound
    }

    fn positional(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().take_while(|it| it.kind <= Kind::Either)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.parameters.iter().any(|it| it.kind == kind)
    }

    /// The parameters that a keyword can fill, each with its position.
    fn named(&self) -> FxHashMap<&str, (usize, &Parameter)> {
        let all = self.parameters.iter().enumerate();
        let named = all.filter(|(_, it)| matches!(it.kind, Kind::Either | Kind::KeywordOnly));
        named.map(|(at, it)| (&*it.name, (at, it))).collect()
    }

    pub fn mismatch(&self, given: &Arguments) -> Option<Mismatch> {
        self.mismatches(given).into_iter().next()
    }

    /// All that is wrong with a call, the likeliest cause first.
    pub fn mismatches(&self, given: &Arguments) -> Vec<Mismatch> {
        let (most, named) = (self.positional().count(), self.named());
        let (filled, takes_any) = (given.positional.min(most), self.has(Kind::MoreKeywords));
        let wrong_keyword = |&keyword: &&str| match named.get(keyword) {
            Some(&(at, _)) => (at < filled).then(|| Mismatch::Twice(keyword.into())),
            None if takes_any => None,
            None if self.positional().any(|it| *it.name == *keyword) => {
                Some(Mismatch::PositionalOnly(keyword.into()))
            }
            None => Some(Mismatch::UnknownKeyword(keyword.into())),
        };
        let mut all: Vec<_> = given.keywords.iter().find_map(wrong_keyword).into_iter().collect();
        if given.positional > most && !self.has(Kind::MorePositional) {
            all.push(Mismatch::TooMany { most, given: given.positional });
        }
        let keywords: FxHashSet<_> = given.keywords.iter().copied().collect();
        let by_name = |it: &Parameter| given.more_keywords || keywords.contains(&*it.name);
        let is_missing = |it: &&Parameter| match it.kind {
            _ if it.has_default => false,
            Kind::PositionalOnly => !given.more_positional,
            Kind::Either => !given.more_positional && !by_name(it),
            Kind::KeywordOnly => !by_name(it),
            Kind::MorePositional | Kind::MoreKeywords => false,
        };
        let missing = self.parameters[filled..].iter().filter(is_missing);
        let missing: Vec<_> = missing.map(|it| it.name.clone()).collect();
        all.extend((!missing.is_empty()).then_some(Mismatch::Missing(missing)));
        all
    }

    /// Each argument of a call that has a parameter of its own, with that parameter.
    pub fn pairs<'e>(&self, call: &'e ast::Arguments) -> Vec<(&Parameter, &'e Expr)> {
        let in_order = call.args.iter().take_while(|it| !it.is_starred_expr());
        let rest = self.parameters.iter().find(|it| it.kind == Kind::MorePositional);
        let positional = self.positional().chain(rest.into_iter().cycle()).zip(in_order);
        let named = if call.keywords.is_empty() { FxHashMap::default() } else { self.named() };
        let keywords = call.keywords.iter();
        let by_name = keywords.filter_map(|it| Some((named.get(it.arg.as_deref()?)?.1, &it.value)));
        positional.chain(by_name).collect()
    }
}
