//! Types, signatures and declarations.

use std::rc::Rc;

/// A dotted name, such as `agent.Agent`. That of a built-in has no dot.
pub type Name = Rc<str>;

/// Among the bases of a class, this one may supply any attribute.
pub const ANY_CLASS: &str = "*";

/// A value that can be more things than this is not plain to see.
const MAX_ALTERNATIVES: usize = 6;

pub fn is_builtin(class: &str) -> bool {
    !class.contains('.')
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Unknown,
    None,
    /// Of this class or a subclass. `item` is the class of a list's elements or a dict's values.
    Instance {
        class: Name,
        item: Option<Name>,
    },
    Class(Name),
    /// `super()` in a method of this class.
    Super(Name),
    Module(Name),
    /// Something imported or built in, of which only the name is known.
    Foreign(Name),
    Function {
        function: Rc<Function>,
        is_bound: bool,
    },
    /// With the type that awaiting it gives.
    Coroutine(Rc<Type>),
    /// None of them is unknown or a union. An empty one is the type of what never has a value.
    Union(Rc<[Type]>),
}

impl Type {
    pub fn never() -> Self {
        Self::Union(Rc::new([]))
    }

    pub fn instance(class: impl Into<Name>) -> Self {
        Self::Instance { class: class.into(), item: None }
    }

    /// The type of a value that may have any of these.
    pub fn union(types: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<Self> = Vec::new();
        for ty in types {
            for next in ty.alternatives() {
                if *next == Self::Unknown || all.len() > MAX_ALTERNATIVES {
                    return Self::Unknown;
                }
                if !all.iter_mut().any(|known| known.absorb(next)) {
                    all.push(next.clone());
                }
            }
        }
        match <[Self; 1]>::try_from(all) {
            Ok([only]) => only,
            Err(all) => Self::Union(all.into()),
        }
    }

    /// Widens it to cover `other`, if the two differ at most in their items.
    fn absorb(&mut self, other: &Self) -> bool {
        match (self, other) {
            (Self::Instance { class, item }, Self::Instance { class: second, item: other })
                if class == second =>
            {
                *item = match (item.take(), other) {
                    (Some(item), Some(other)) if item != *other => Some(ANY_CLASS.into()),
                    (item, other) => item.or(other.clone()),
                };
                true
            }
            (this, other) => this == other,
        }
    }

    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Union(all) => all,
            only => std::slice::from_ref(only),
        }
    }

    /// What it is when it is not `None`, which code rules out in too many ways to follow.
    pub fn present(&self) -> &Self {
        match self.alternatives() {
            [Self::None, only] | [only, Self::None] => only,
            _ => self,
        }
    }

    /// The class of which it is an instance, unless it is `None`.
    pub fn class(&self) -> Option<&Name> {
        match self.present() {
            Self::Instance { class, .. } => Some(class),
            _ => None,
        }
    }

    /// Whether it is an instance of a class that is not built in.
    pub fn is_object(&self) -> bool {
        self.class().is_some_and(|class| !is_builtin(class))
    }

    pub fn is_known(&self) -> bool {
        *self != Self::Unknown
    }

    /// Itself if a fact can state it. Such a type holds no other, so types never nest deeply.
    pub(crate) fn plain(self) -> Self {
        let is_plain =
            |it: &Self| matches!(it, Self::None | Self::Instance { .. } | Self::Class(_));
        let all = self.alternatives();
        if !all.is_empty() && all.iter().all(is_plain) { self } else { Self::Unknown }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Function {
    pub name: Name,
    pub signature: Signature,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// Whether a call gives a coroutine.
    pub is_async: bool,
    pub receiver: Receiver,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
}

/// What Python passes as the first argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Receiver {
    #[default]
    None,
    Instance,
    Class,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: Name,
    pub kind: Kind,
    pub has_default: bool,
    pub annotation: Type,
}

/// In the order in which they must come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    PositionalOnly,
    Either,
    /// `*args`
    MorePositional,
    KeywordOnly,
    /// `**kwargs`
    MoreKeywords,
}

/// What a `declaration` fact says of a dotted name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declaration {
    Module {
        /// Whether it may have names that are not listed.
        is_open: bool,
    },
    /// With its bases.
    Class(Vec<Name>),
    Function(Signature),
    Property(Type),
    /// An attribute that only instances have.
    Field(Type),
    /// A variable of a module or a class.
    Value(Type),
}
