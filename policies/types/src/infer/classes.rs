//! The bases of a class, and the members that it declares itself.

use std::rc::Rc;

use python::ast::{Expr, ExprCall, Stmt, StmtClassDef};
use python::{Binding, ScopeKind, join};

use super::annotations::typing_name;
use super::variables::{MAX_ASSIGNMENTS, declared_union};
use crate::library::Entry;
use crate::member::{Member, Role};
use crate::outline::assigned;
use crate::{
    ANY_CLASS, Declaration, Kind, Name, Origin, Parameter, Place, Program, Receiver, Signature,
    Type,
};

/// Bases may run in a circle.
const MAX_ANCESTORS: usize = 24;

const DATACLASS: &str = "dataclasses.dataclass";
const HARMLESS_DECORATORS: [&str; 3] = [DATACLASS, "functools.total_ordering", "typing.final"];
const EMPTY_BASES: [&str; 3] = ["object", "abc.ABC", "typing.Generic"];
const PROPERTIES: [&str; 2] = ["property", "functools.cached_property"];

/// With one of these, a class decides at run time what its instances are or have.
const DYNAMIC_METHODS: [&str; 4] =
    ["__getattr__", "__getattribute__", "__init_subclass__", "__new__"];

impl<'a> Program<'a> {
    pub(super) fn class(&self, place: Place, class: &'a StmtClassDef) -> Option<Type> {
        for base in self.base_types(place, class) {
            match typing_name(&base) {
                Some("TypedDict") => return Some(Type::Class("dict".into())),
                // Any object that looks like it will do, whatever else that has.
                Some("Protocol") => return None,
                _ => {}
            }
        }
        let name = self.name_of(place).filter(|_| self.has_harmless_decorators(place, class))?;
        Some(Type::Class(name.clone()))
    }

    fn has_harmless_decorators(&self, place: Place, class: &'a StmtClassDef) -> bool {
        class.decorator_list.iter().all(|it| {
            matches!(self.decorator(place, &it.expression), Type::Foreign(name) if HARMLESS_DECORATORS.contains(&&*name))
        })
    }

    fn base_types(&self, place: Place, class: &'a StmtClassDef) -> impl Iterator<Item = Type> {
        let plain = class
            .bases()
            .iter()
            .map(|it| it.as_subscript_expr().map_or(it, |generic| &generic.value));
        plain.map(move |base| self.type_of(self.around(place), base))
    }

    pub(crate) fn bases(&self, name: &str) -> Vec<Name> {
        match self.place_of(name) {
            Some(place) => self.bases_at(place),
            None if let Some(Entry::Declared(Declaration::Class(bases))) = self.entry(name) => {
                bases
            }
            None => vec![ANY_CLASS.into()],
        }
    }

    pub(super) fn bases_at(&self, place: Place) -> Vec<Name> {
        let ScopeKind::Class(class) = self.kind(place) else { return vec![ANY_CLASS.into()] };
        let base = |ty: Type| match ty.present() {
            Type::Class(base) => Some(base.clone()),
            Type::Foreign(base) if EMPTY_BASES.contains(&&**base) => None,
            _ => Some(ANY_CLASS.into()),
        };
        let mut bases: Vec<_> = self.base_types(place, class).filter_map(base).collect();
        let members = &self.module(place).scopes[place.scope].bindings;
        if !class.keywords().is_empty()
            || !self.has_harmless_decorators(place, class)
            || DYNAMIC_METHODS.iter().any(|it| members.contains_key(it))
        {
            bases.push(ANY_CLASS.into());
        }
        bases.dedup();
        bases
    }

    /// A class and its bases, in the order in which Python searches them.
    pub(crate) fn ancestors(&self, class: &Name) -> Rc<[Name]> {
        if let Some(known) = self.known.ancestors.borrow().get(class) {
            return known.clone();
        }
        let (mut order, mut pending) = (Vec::new(), vec![class.clone()]);
        for _ in 0..MAX_ANCESTORS {
            let Some(next) = pending.pop() else { break };
            if *next != *ANY_CLASS {
                // A base that several share comes after all of them.
                order.retain(|it| *it != next);
                pending.extend(self.bases(&next).into_iter().rev());
            }
            order.push(next);
        }
        let order: Rc<[_]> = if pending.is_empty() {
            order.into()
        } else {
            [class.clone(), ANY_CLASS.into()].into()
        };
        self.known.ancestors.borrow_mut().insert(class.clone(), order.clone());
        order
    }

    /// The direct ones, in the program and in A0.
    pub fn subclasses(&self, class: &Name) -> Vec<Name> {
        let own = self.known.subclasses.borrow();
        let own = own.get(class).into_iter().flatten().take(MAX_ASSIGNMENTS).cloned();
        let is_a0s = self.origin(class) == Origin::A0;
        let in_a0 = is_a0s.then(|| self.library.details("subclass", class)).into_iter().flatten();
        own.chain(in_a0.map(Name::from)).collect()
    }

    /// What a class itself says of an attribute, in its body and in its methods.
    pub(crate) fn member(&self, class: &str, name: &str) -> Option<Member> {
        let Some(place) = self.place_of(class) else {
            let full = join(class, name);
            return Some(match self.entry(&full)? {
                Entry::Declared(declaration) => Member::declared(&full, declaration),
                Entry::Alias(_) => Member::default(),
            });
        };
        match (self.in_body(place, name), self.field(place, name)) {
            // A field of a built-in type is often converted, as from a text to a date.
            (Some(shared), Some(field))
                if self.is_declared(place, name)
                    && !field.ty.is_known()
                    && shared.ty.is_object() =>
            {
                Some(shared)
            }
            (Some(shared), Some(field)) => Some(shared.merge(field)),
            (shared, field) => shared.or(field),
        }
    }

    fn is_declared(&self, place: Place, name: &str) -> bool {
        let module = self.module(place);
        match module.scopes[place.scope].bindings.get(name).and_then(|all| all.first()) {
            Some(Binding::Value(value, _)) => module.annotation_of(value).is_some(),
            first => matches!(first, Some(Binding::Annotation(_))),
        }
    }

    fn in_body(&self, place: Place, name: &str) -> Option<Member> {
        let Some(bindings) = self.module(place).scopes[place.scope].bindings.get(name) else {
            return if name == "__init__" { self.generated_initializer(place) } else { None };
        };
        if let [Binding::Definition(scope), ..] = bindings[..]
            && let getter = place.at(scope)
            && let ScopeKind::Function(function) = self.kind(getter)
            && let [only] = &function.decorator_list[..]
            && matches!(self.decorator(getter, &only.expression), Type::Foreign(it) if PROPERTIES.contains(&&*it))
        {
            let ty = if function.is_async { Type::Unknown } else { self.returns(getter, function) };
            return Some(Member { role: Role::Property, ty });
        }
        let ty = self.variable(place, name, bindings);
        // An assigned function becomes a method, and an object with `__get__` computes a value.
        let is_as_it_seems = matches!(bindings[..], [Binding::Definition(_)])
            || ty.alternatives().iter().all(|it| match it {
                Type::Instance { .. } => !self.supports(it, "__get__"),
                other => matches!(other, Type::None | Type::Class(_)),
            });
        Some(Member { role: Role::Value, ty: if is_as_it_seems { ty } else { Type::Unknown } })
    }

    fn field(&self, place: Place, name: &str) -> Option<Member> {
        let stores = self.outline(place).fields.get(&place.scope)?.get(name)?;
        let value = |&at: &usize| {
            let node = &self.module(place).nodes[at];
            let (annotation, value) = assigned(node);
            (self.assignment(place.at(node.site.scope), annotation, value), annotation.is_some())
        };
        let ty =
            (stores.len() <= MAX_ASSIGNMENTS).then(|| declared_union(stores.iter().map(value)));
        Some(Member { role: Role::Field, ty: ty.unwrap_or_default() })
    }

    /// The `__init__` of a dataclass.
    fn generated_initializer(&self, place: Place) -> Option<Member> {
        let ScopeKind::Class(class) = self.kind(place) else { return None };
        let mut decorators = class.decorator_list.iter().map(|it| &it.expression);
        let decorator =
            decorators.find(|it| self.decorator(place, it) == Type::Foreign(DATACLASS.into()))?;
        let is_plain =
            class.bases().is_empty() && !decorator.as_call_expr().is_some_and(changes_initializer);
        let parameters = is_plain.then(|| self.dataclass_fields(place, class)).flatten();
        let declared = parameters.zip(self.name_of(place)).map(|(parameters, class)| {
            let signature =
                Signature { receiver: Receiver::Instance, parameters, ..Signature::default() };
            Member::declared(&join(class, "__init__"), Declaration::Function(signature))
        });
        Some(declared.unwrap_or_default())
    }

    fn dataclass_fields(&self, place: Place, class: &'a StmtClassDef) -> Option<Vec<Parameter>> {
        let parameter = |name: &str, has_default, annotation| Parameter {
            name: name.into(),
            kind: Kind::Either,
            has_default,
            annotation,
        };
        let module = self.module(place);
        // It may convert what it is given.
        let converts = module.scopes[place.scope].bindings.contains_key("__post_init__");
        let mut parameters = vec![parameter("self", false, Type::Unknown)];
        for statement in &class.body {
            let field = match statement {
                Stmt::AnnAssign(field) => field,
                Stmt::If(_) | Stmt::Try(_) => return None,
                _ => continue,
            };
            let head =
                field.annotation.as_subscript_expr().map_or(&field.annotation, |it| &it.value);
            match (module.original_name(head, place.scope), &**head) {
                ("ClassVar", _) => continue,
                ("KW_ONLY", _) => return None,
                (_, Expr::StringLiteral(quoted)) if quoted.value.to_str().contains("ClassVar") => {
                    continue;
                }
                _ => {}
            }
            let has_default = match field.value.as_deref() {
                Some(Expr::Call(call)) if changes_initializer(call) => return None,
                Some(Expr::Call(call))
                    if module.original_name(&call.func, place.scope) == "field" =>
                {
                    call.arguments
                        .keywords
                        .iter()
                        .any(|it| it.arg.as_ref().is_none_or(|it| it.starts_with("default")))
                }
                value => value.is_some(),
            };
            let annotation = if converts {
                Type::Unknown
            } else {
                self.annotation(place, &field.annotation).plain()
            };
            parameters.push(parameter(&field.target.as_name_expr()?.id, has_default, annotation));
        }
        Some(parameters).filter(|all| all.len() <= 2 * MAX_ASSIGNMENTS)
    }
}

fn changes_initializer(call: &ExprCall) -> bool {
    ["init", "kw_only"].iter().any(|it| call.arguments.find_keyword(it).is_some())
}
