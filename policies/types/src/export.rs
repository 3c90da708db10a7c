//! What a program offers to other code, in the form of facts.

use std::collections::BTreeSet;

use python::ast::Expr;
use python::{Binding, Module, Node, ScopeKind, Symbol, join};

use crate::member::{Member, Role};
use crate::outline::receiver;
use crate::{ANY_CLASS, Declaration, Name, Place, Program, Receiver, Type};

impl<'a> Program<'a> {
    /// What a file defines, but for variables of an unknown type, of which `symbol` facts tell.
    pub fn declarations(&self, file: usize) -> Vec<(String, Declaration)> {
        let top = Place { file, scope: Module::TOP };
        let (module, owner) = (self.module(top), &self.outline(top).name);
        let mut all = Vec::new();
        for name in self.names_in(top) {
            if !module.lookup(&name, Module::TOP).iter().any(|it| matches!(it, Binding::Import(_)))
            {
                let member =
                    Member { role: Role::Value, ty: self.of_file(top, &name).unwrap_or_default() };
                self.declare(owner, &name, member, &mut all);
            }
        }
        all
    }

    fn declare(
        &self,
        owner: &Name,
        name: &str,
        member: Member,
        all: &mut Vec<(String, Declaration)>,
    ) {
        let full = join(owner, name);
        let declaration = match (member.role, self.with_assignments(member.ty, name, [Some(owner)]))
        {
            (Role::Field, ty) => Declaration::Field(ty.plain()),
            (Role::Property, ty) => Declaration::Property(ty.plain()),
            (_, Type::Function { function, .. }) if *function.name == *full => {
                Declaration::Function(function.signature.clone())
            }
            (_, Type::Class(class)) if *class == *full => self.declare_class(&class, all),
            (_, ty) => Declaration::Value(ty.plain()),
        };
        let is_special = Symbol::is_implicit(name) && self.place_of(owner).is_some();
        if is_special || declaration != Declaration::Value(Type::Unknown) {
            all.push((full, declaration));
        }
    }

    fn declare_class(&self, class: &Name, all: &mut Vec<(String, Declaration)>) -> Declaration {
        let names = self.place_of(class).map(|place| self.names_in(place)).unwrap_or_default();
        let names: BTreeSet<_> = names.into_iter().chain(["__init__".to_owned()]).collect();
        for name in names {
            if let Some(member) = self.member(class, &name) {
                self.declare(class, &name, member, all);
            }
        }
        let mut bases = self.bases(class);
        if self.learnt().open.contains(class) {
            bases.push(ANY_CLASS.into());
        }
        bases.dedup();
        Declaration::Class(bases)
    }

    /// The attributes that only code outside their class or module sets. Where the object is not
    /// known, and no class declares the name, its owner is `*`.
    pub fn added_attributes(&self) -> Vec<String> {
        let declared: BTreeSet<_> =
            self.classes().flat_map(|(place, _)| self.names_in(place)).collect();
        let learnt = self.learnt();
        let assigned = learnt
            .assigned
            .iter()
            .flat_map(|(name, owners)| owners.keys().map(move |it| (it, name)));
        let added = assigned.filter_map(|(owner, name)| match owner {
            None => (!declared.contains(&**name)).then(|| join(ANY_CLASS, name)),
            Some(owner) => {
                let is_declared = match self.known.files.get(owner) {
                    Some(&file) => self.of_file(Place { file, scope: Module::TOP }, name).is_some(),
                    None if self.place_of(owner).is_none() => true,
                    None => self.ancestors(owner).iter().any(|it| self.member(it, name).is_some()),
                };
                (!is_declared).then(|| join(owner, name))
            }
        });
        added.collect()
    }

    /// If a node always reads an attribute of an argument, gives the dotted name of the parameter,
    /// the attribute and the function that reads it. A dataclass's field counts as a parameter.
    pub fn parameter_use(
        &self,
        file: usize,
        node: &Node<'a>,
    ) -> Option<(String, &'a str, &'a str)> {
        let place = Place { file, scope: node.site.scope };
        let (Expr::Attribute(read), ScopeKind::Function(function)) = (node.expr, self.kind(place))
        else {
            return None;
        };
        if node.site.conditional
            || node.site.guard.or(node.site.fallback_of).is_some()
            || !read.ctx.is_load()
        {
            return None;
        }
        let parameter = |expr: &'a Expr| {
            let name = expr.as_name_expr().filter(|name| name.id != "self")?;
            let is_as_given =
                matches!(self.module(place).reaching(name, place.scope), [Binding::Parameter(_)]);
            (is_as_given && function.parameters.find(&name.id)?.annotation().is_some())
                .then_some(name)
        };
        self.type_of(place, &read.value).class()?;
        let name = match &*read.value {
            Expr::Attribute(field) if parameter(&field.value).is_some() => {
                let class = self.type_of(place, &field.value).class()?.clone();
                let initializer = join(&class, "__init__");
                let is_generated = self.place_of(&initializer).is_none()
                    && self.member(&class, "__init__").is_some();
                // A method beside the dataclass is what its instances are made for.
                let is_beside = self.place_of(&class)?.file == file
                    && receiver(self.module(place), place.scope) == Receiver::Instance;
                (is_generated && is_beside).then(|| join(&initializer, &field.attr))?
            }
            plain => join(self.name_of(place)?, &parameter(plain)?.id),
        };
        Some((name, read.attr.as_str(), function.name.as_str()))
    }
}
