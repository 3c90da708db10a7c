//! Whether a value has an attribute, and of which type.

use python::{Binding, Module, Symbol, join};

use crate::library::Entry;
use crate::member::{Member, Role};
use crate::program::Question;
use crate::{ANY_CLASS, Declaration, Name, Origin, Place, Program, Receiver, Type, is_builtin};

/// A value whose class has more subclasses than this could be nearly anything.
const MAX_DESCENDANTS: usize = 24;

/// A chain of attributes may grow a foreign name without end.
const MAX_NAME: usize = 128;

impl Program<'_> {
    /// The type of an attribute. None when the value certainly lacks it.
    pub fn attribute(&self, owner: &Type, name: &str) -> Option<Type> {
        let found = self.declared_attribute(owner, name);
        // Python supplies special names, and renames private ones.
        found.or_else(|| name.contains("__").then_some(Type::Unknown))
    }

    /// False when a value certainly lacks a special method, such as `__await__`.
    pub fn supports(&self, ty: &Type, method: &str) -> bool {
        match ty.present() {
            Type::Instance { .. } => self.declared_attribute(ty, method).is_some(),
            Type::Function { .. } => method == "__call__",
            Type::Coroutine(_) => method == "__await__",
            Type::Module(name) => self.is_open_module(name) && self.origin(name) == Origin::Program,
            Type::Union(all) => all.is_empty() || all.iter().any(|it| self.supports(it, method)),
            Type::None => false,
            _ => true,
        }
    }

    fn declared_attribute(&self, owner: &Type, name: &str) -> Option<Type> {
        match owner.present() {
            Type::Instance { class, .. } => self
                .answer(Question::OfInstance(class.clone(), name.into()), || {
                    self.of_any_instance(class, name)
                }),
            Type::Class(class) => self
                .answer(Question::OfClass(class.clone(), name.into()), || {
                    self.of_class(class, name)
                }),
            Type::Module(module) => self
                .answer(Question::OfModule(module.clone(), name.into()), || {
                    self.of_module(module, name)
                }),
            // A subclass may put another base after this class.
            Type::Super(class)
                if self.subclasses(class).iter().all(|it| self.bases(it).len() == 1) =>
            {
                let member = self.inherited(&self.ancestors(class)[1..], name).unwrap_or_default();
                Some(bind(member.ty, Receiver::Instance))
            }
            Type::Foreign(owner) if owner.len() < MAX_NAME => {
                Some(Type::Foreign(join(owner, name).into()))
            }
            // Decorators add attributes to a function: private ones, and those of a cache.
            Type::Function { .. } if !name.starts_with('_') && !name.starts_with("cache_") => {
                self.is_added(name, &[]).then_some(Type::Unknown)
            }
            _ => Some(Type::Unknown),
        }
    }

    /// An instance may be of any subclass.
    fn of_any_instance(&self, class: &Name, name: &str) -> Option<Type> {
        let of = |class: &Name| {
            let member = self.inherited(&self.ancestors(class), name)?;
            Some(if member.role == Role::Value {
                bind(member.ty, Receiver::Instance)
            } else {
                member.ty
            })
        };
        let mut classes = vec![class.clone()];
        let mut next = 0;
        while let Some(class) = classes.get(next) {
            classes.extend(self.subclasses(&class.clone()));
            next += 1;
            if classes.len() > MAX_DESCENDANTS {
                return Some(Type::Unknown);
            }
        }
        let mut found = classes.iter().filter_map(of).peekable();
        found.peek().is_some().then(|| Type::union(found))
    }

    fn of_class(&self, class: &Name, name: &str) -> Option<Type> {
        let ancestors = self.ancestors(class);
        match self.inherited(&ancestors, name) {
            Some(Member { role: Role::Value, ty }) => Some(bind(ty, Receiver::Class)),
            Some(Member { role: Role::Property, .. }) => Some(Type::Unknown),
            Some(_) if self.is_open(&ancestors) || self.is_added(name, &ancestors) => {
                Some(Type::Unknown)
            }
            // These come from the metaclass.
            _ => matches!(name, "mro" | "register").then_some(Type::Unknown),
        }
    }

    fn is_open(&self, ancestors: &[Name]) -> bool {
        ancestors.iter().any(|it| **it == *ANY_CLASS)
    }

    fn inherited(&self, ancestors: &[Name], name: &str) -> Option<Member> {
        let known = ancestors.iter().take_while(|it| ***it != *ANY_CLASS);
        let found = known.filter_map(|class| self.member(class, name)).reduce(Member::merge);
        let is_open = self.is_open(ancestors);
        match found {
            // A built-in class takes no new attributes.
            _ if !is_open && ancestors.iter().all(|it| is_builtin(it)) => found,
            None => (is_open || self.is_added(name, ancestors)).then(Member::default),
            // An unknown base may turn a value into something else, as `Enum` does.
            Some(Member { role: Role::Value, ty })
                if is_open && !matches!(ty, Type::Function { .. }) =>
            {
                Some(Member::default())
            }
            Some(Member { role, ty }) => {
                let owners = ancestors.iter().map(Some).chain([None]);
                Some(Member { role, ty: self.with_assignments(ty, name, owners) })
            }
        }
    }

    fn of_module(&self, module: &Name, name: &str) -> Option<Type> {
        let found = match self.known.files.get(module) {
            Some(&file) => self.of_file(Place { file, scope: Module::TOP }, name),
            None => self.submodule(module, name).or_else(|| self.external(&join(module, name))),
        };
        match found {
            Some(ty) => Some(self.with_assignments(ty, name, [Some(module), None])),
            None if self.is_open_module(module) => Some(Type::Unknown),
            None => self.is_added(name, std::slice::from_ref(module)).then_some(Type::Unknown),
        }
    }

    fn submodule(&self, package: &str, name: &str) -> Option<Type> {
        let full = join(package, name);
        (self.known.files.contains_key(&*full) || self.known.packages.contains(&*full))
            .then(|| Type::Module(full.into()))
    }

    pub(crate) fn of_file(&self, place: Place, name: &str) -> Option<Type> {
        let outline = self.outline(place);
        let bindings = self.module(place).scopes[Module::TOP].bindings.get(name);
        let is_submodule = |binding: &Binding| matches!(*binding, Binding::Import(at) if outline.imports[at] == Some(join(&outline.name, name)));
        match (bindings, self.submodule(&outline.name, name)) {
            (Some(all), Some(_)) if !all.iter().all(is_submodule) => Some(Type::Unknown),
            (Some(all), None) => Some(self.variable(place, name, all)),
            (_, submodule) => submodule,
        }
    }

    /// A package of the program may also hold files that do not parse, or compiled ones.
    fn is_open_module(&self, name: &str) -> bool {
        self.known.packages.contains(name)
            || match self.known.files.get(name) {
                Some(&file) => self.known.outlines[file].is_open,
                None => !matches!(
                    self.entry(name),
                    Some(Entry::Declared(Declaration::Module { is_open: false }))
                ),
            }
    }

    /// Whether code outside these classes or modules may give one of them the attribute.
    fn is_added(&self, name: &str, owners: &[Name]) -> bool {
        let learnt = self.learnt();
        let is_assigned =
            |owner| learnt.assigned.get(name).is_some_and(|it| it.contains_key(&owner));
        !Symbol::is_implicit(name)
            && (is_assigned(None)
                || learnt.possible.contains(name)
                || owners
                    .iter()
                    .any(|it| learnt.open.contains(it) || is_assigned(Some(it.clone())))
                || self.entry(&join(ANY_CLASS, name)).is_some())
    }

    /// Widens the type of an attribute by what is assigned to it from outside.
    pub(crate) fn with_assignments<'o>(
        &self,
        ty: Type,
        name: &str,
        owners: impl IntoIterator<Item = Option<&'o Name>>,
    ) -> Type {
        let learnt = self.learnt();
        let Some(assigned) = learnt.assigned.get(name) else { return ty };
        // An unknown object is hardly ever a package, and A0 knows its own objects best.
        let is_settled = self.library.a0.is_none()
            || matches!(ty, Type::Module(_) | Type::Class(_))
            || ty.class().is_some_and(|class| self.origin(class) == Origin::A0);
        let owners = owners.into_iter().filter(|owner| owner.is_some() || !is_settled);
        let values = owners.filter_map(|owner| assigned.get(&owner.cloned())).flatten();
        // An unknown value is taken to fit an object, but not a placeholder or a function.
        let is_object = ty.is_object() || is_settled && ty.class().is_some();
        Type::union(
            [ty].into_iter().chain(values.filter(|it| it.is_known() || !is_object).cloned()),
        )
    }

    /// Whether the program itself defines or sets an attribute that a value may have.
    pub fn provides(&self, owner: &Type, name: &str) -> bool {
        let is_own =
            |class: &Name| self.place_of(class).is_some() && self.member(class, name).is_some();
        self.learnt().assigned.contains_key(name) || self.owners(owner).iter().any(is_own)
    }

    /// The module, or the classes, in which Python looks for an attribute of a value.
    pub fn owners(&self, ty: &Type) -> Vec<Name> {
        match ty.present() {
            Type::Instance { class, .. } | Type::Class(class) => self.ancestors(class).to_vec(),
            Type::Module(name) => vec![name.clone()],
            _ => Vec::new(),
        }
    }

    /// The names of the attributes that a value is known to have.
    pub fn attributes(&self, owner: &Type) -> Vec<String> {
        let of = |owner: &Name| {
            let file = self.known.files.get(owner).map(|&file| Place { file, scope: Module::TOP });
            file.or(self.place_of(owner))
                .map_or_else(|| self.library.members(owner), |it| self.names_in(it))
        };
        self.owners(owner).iter().filter(|it| ***it != *ANY_CLASS).flat_map(of).collect()
    }

    /// The names that a module or a class of the program declares, sorted.
    pub(crate) fn names_in(&self, place: Place) -> Vec<String> {
        let bound = self.module(place).scopes[place.scope].bindings.keys().map(|it| &**it);
        let fields =
            self.outline(place).fields.get(&place.scope).into_iter().flat_map(|it| it.keys());
        let mut names: Vec<_> = bound.chain(fields.map(|it| &**it)).map(str::to_owned).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// A function of a class, as it is read from an instance or from the class.
fn bind(ty: Type, through: Receiver) -> Type {
    match ty {
        Type::Function { function, .. } => {
            let receiver = function.signature.receiver;
            Type::Function {
                is_bound: receiver == Receiver::Class || receiver == through,
                function,
            }
        }
        other => other,
    }
}
