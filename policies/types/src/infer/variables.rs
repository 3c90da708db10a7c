//! The type of a name: a variable, a parameter or an import.

use python::ast::{Expr, ExprName, StmtFunctionDef};
use python::{Binding, Module, ScopeKind, Version};

use crate::library::Entry;
use crate::member::Member;
use crate::outline::{is_first_parameter, receiver};
use crate::{Declaration, Place, Program, Receiver, Type, is_builtin};

/// A variable that is assigned more often than this is not plain to see.
pub(super) const MAX_ASSIGNMENTS: usize = 32;

impl<'a> Program<'a> {
    pub(super) fn read(&self, place: Place, name: &ExprName) -> Type {
        match self.module(place).reaching(name, place.scope) {
            // A class body reads a global until it has a variable of that name.
            [] if matches!(self.kind(place), ScopeKind::Class(_)) => {
                self.lookup(place.at(Module::TOP), &name.id)
            }
            [] => self.lookup(place, &name.id),
            bindings => self.lookup_among(place, &name.id, bindings),
        }
    }

    /// The type of a name wherever in `place` it is read.
    pub(super) fn lookup(&self, place: Place, name: &str) -> Type {
        self.lookup_among(place, name, self.module(place).lookup(name, place.scope))
    }

    fn lookup_among(&self, place: Place, name: &str, bindings: &[Binding<'a>]) -> Type {
        match self.module(place).owner(name, place.scope) {
            Some(Module::TOP) => {
                let ty = self.variable(place.at(Module::TOP), name, bindings);
                self.with_assignments(ty, name, [Some(&self.outline(place).name)])
            }
            Some(scope) => self.variable(place.at(scope), name, bindings),
            None if self.outline(place).is_open || !Version::NEWEST.has_builtin(name) => {
                Type::Unknown
            }
            None => self.external(name).unwrap_or_else(|| Type::Foreign(name.into())),
        }
    }

    /// The type of a variable of the scope `place` that holds one of `bindings`.
    pub(super) fn variable(&self, place: Place, name: &str, bindings: &[Binding<'a>]) -> Type {
        let module = self.module(place);
        if bindings.len() > MAX_ASSIGNMENTS {
            return Type::Unknown;
        }
        // What follows an import under `try` stands in for it, and the import works.
        if let (Module::TOP, [first @ Binding::Import(at), ..]) = (place.scope, bindings)
            && module.imports[*at].site.guard.is_some()
            && let ty @ (Type::Class(_) | Type::Module(_) | Type::Function { .. }) =
                self.binding(place, name, first)
        {
            return ty;
        }
        let is_annotated = |binding: &Binding| match *binding {
            Binding::Value(value, _) => module.annotation_of(value).is_some(),
            _ => matches!(binding, Binding::Annotation(_)),
        };
        let is_local = matches!(self.kind(place), ScopeKind::Function(_));
        let each = bindings
            .iter()
            .map(|it| (self.binding(place, name, it), !is_local && is_annotated(it)));
        declared_union(each)
    }

    fn binding(&self, place: Place, name: &str, binding: &Binding<'a>) -> Type {
        let module = self.module(place);
        match *binding {
            Binding::Import(at) => match &self.outline(place).imports[at] {
                Some(target) if module.imports[at].name.is_some() => self.imported_from(target),
                Some(target) => self.module_named(target),
                None => Type::never(),
            },
            Binding::Definition(scope) => self.definition(place.at(scope)),
            Binding::Value(value, scope) => {
                self.assignment(place.at(scope), module.annotation_of(value), Some(value))
            }
            Binding::Annotation(annotation) => self.annotation(place, annotation),
            Binding::Element(iterable, scope) => match self.type_of(place.at(scope), iterable) {
                keys if keys.is_a("dict") => Type::Unknown,
                elements => elements.item(),
            },
            Binding::Parameter(_) => match self.kind(place) {
                ScopeKind::Function(function) => self.parameter(place, function, name),
                _ => Type::Unknown,
            },
            Binding::Unknown => Type::Unknown,
        }
    }

    pub(super) fn assignment(
        &self,
        place: Place,
        annotation: Option<&'a Expr>,
        value: Option<&'a Expr>,
    ) -> Type {
        let actual = value.map(|value| self.type_of(place, value)).unwrap_or_default();
        let Some(annotation) = annotation else { return actual };
        declared_union([(self.annotation(place, annotation), true), (actual, false)])
    }

    fn parameter(&self, place: Place, function: &'a StmtFunctionDef, name: &str) -> Type {
        let (module, all) = (self.module(place), &function.parameters);
        let class = module.scopes[place.scope].parent.and_then(|it| self.name_of(place.at(it)));
        if let Some(class) = class.filter(|_| is_first_parameter(function, name)) {
            match (receiver(module, place.scope), name) {
                (Receiver::Instance, "self") => return Type::instance(class.clone()),
                (Receiver::Class, _) if self.subclasses(class).is_empty() => {
                    return Type::Class(class.clone());
                }
                (Receiver::None, _) => {}
                _ => return Type::Unknown,
            }
        }
        let Some(parameter) = all.find(name) else {
            let is_keywords = all.kwarg.as_ref().is_some_and(|it| it.name.as_str() == name);
            return Type::instance(if is_keywords { "dict" } else { "tuple" });
        };
        let annotated = || {
            Some(self.assignment(
                place.at(module.scopes[place.scope].parent?),
                Some(parameter.annotation()?),
                parameter.default(),
            ))
        };
        let inherited = || {
            let Type::Function { function, .. } =
                self.attribute(&Type::Super(class?.clone()), &function.name)?
            else {
                return None;
            };
            let same = function.signature.parameters.iter().find(|it| *it.name == *name)?;
            Some(same.annotation.clone())
                .filter(|it| it.class().is_some_and(|it| !is_builtin(it) || **it == *"dict"))
        };
        (self.given(place, name).cloned())
            .or_else(|| annotated().filter(Type::is_known))
            .or_else(|| self.learnt().passed.get(&(place, name.into())).cloned())
            .or_else(inherited)
            .unwrap_or_default()
    }

    /// The type of what a caller outside the program passes as `kwargs[key]`.
    pub(super) fn keyword(&self, place: Place, kwargs: &Expr, key: &Expr) -> Option<Type> {
        let (name, key) = (kwargs.as_name_expr()?, key.as_string_literal_expr()?);
        let owner = place.at(self.module(place).owner(&name.id, place.scope)?);
        let ScopeKind::Function(function) = self.kind(owner) else { return None };
        let (all, key) = (&function.parameters, key.value.to_str());
        let is_there = all.kwarg.as_ref()?.name.id == name.id && !all.includes(key);
        self.given(owner, key).filter(|_| is_there).cloned()
    }

    /// What `from module import name` binds, given as one dotted name.
    fn imported_from(&self, target: &str) -> Type {
        let Some((module, name)) = target.rsplit_once('.') else { return Type::Unknown };
        self.attribute(&self.module_named(module), name).unwrap_or_default()
    }

    pub(super) fn module_named(&self, name: &str) -> Type {
        let is_module = self.known.files.contains_key(name)
            || self.known.packages.contains(name)
            || matches!(self.entry(name), Some(Entry::Declared(Declaration::Module { .. })));
        if is_module { Type::Module(name.into()) } else { Type::Foreign(name.into()) }
    }

    /// The type of a name outside the program, if it exists.
    pub(super) fn external(&self, name: &str) -> Option<Type> {
        Some(match self.entry(name)? {
            Entry::Alias(target) if target.contains('.') => self.imported_from(&target),
            Entry::Alias(target) => self.module_named(&target),
            Entry::Declared(declaration) => Member::declared(name, declaration).ty,
        })
    }
}

/// The union of a variable's values. Once one is annotated, the unknown ones are taken to fit.
pub(super) fn declared_union(values: impl IntoIterator<Item = (Type, bool)>) -> Type {
    let mut values: Vec<_> = values.into_iter().collect();
    if values.iter().any(|(_, is_annotated)| *is_annotated) {
        values.retain(|(ty, is_annotated)| *is_annotated || ty.is_known());
    }
    Type::union(values.into_iter().map(|(ty, _)| ty))
}
