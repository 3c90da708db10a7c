//! What expressions bind, call and read.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Comprehension, Expr};

use super::Indexer;
use crate::{Binding, Call, Module, ScopeId, ScopeKind, Site, Store};

impl<'a> Indexer<'a, '_> {
    pub(super) fn expression(&mut self, expr: &'a Expr, parent: Option<&'a Expr>) {
        match expr {
            Expr::Name(name) if name.ctx.is_store() => self.bind(&name.id, Binding::Unknown),
            Expr::Name(name) => {
                self.module.reads.push(&name.id);
                self.flow.read(self.site.scope, name);
            }
            Expr::Attribute(attribute) => {
                let is_inner = matches!(parent, Some(Expr::Attribute(it)) if it.ctx.is_load());
                if attribute.ctx.is_load() && !is_inner {
                    self.chain(attribute);
                }
                self.visit_expr(&attribute.value);
            }
            Expr::If(choice) => {
                self.visit_expr(&choice.test);
                self.branch(|this| this.visit_expr(&choice.body));
                self.branch(|this| this.visit_expr(&choice.orelse));
            }
            Expr::BoolOp(either) if let [first, rest @ ..] = &*either.values => {
                self.visit_expr(first);
                self.branch(|this| rest.iter().for_each(|value| this.visit_expr(value)));
            }
            Expr::Call(node) => {
                self.module.calls.push(Call { node, name: "", site: self.site });
                visitor::walk_expr(self, expr);
            }
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                if elts.iter().any(|it| it.is_string_literal_expr() || it.is_f_string_expr()) {
                    self.module.sequences.push((elts, self.site));
                }
                visitor::walk_expr(self, expr);
            }
            Expr::Named(named) => self.walrus(named),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. }) => {
                self.comprehension(generators, [None, Some(elt)], false);
            }
            Expr::DictComp(dict) => {
                self.comprehension(
                    &dict.generators,
                    [dict.key.as_deref(), Some(&dict.value)],
                    false,
                );
            }
            Expr::Generator(lazy) => {
                self.comprehension(&lazy.generators, [None, Some(&lazy.elt)], true)
            }
            _ => visitor::walk_expr(self, expr),
        }
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: &'a Expr) {
        let scope = self.site.scope;
        match target {
            Expr::Name(name) => return self.bind(&name.id, Binding::Value(value, scope)),
            Expr::Attribute(attribute) => self.class_attribute(attribute, value),
            Expr::Subscript(_) => {}
            _ => return self.visit_expr(target),
        }
        self.module.stores.push(Store { target, value, scope });
        self.visit_expr(target);
    }

    /// Binds the target of a `for`, whose iterable `scope` evaluates.
    pub(super) fn iterate(&mut self, target: &'a Expr, iterable: &'a Expr, scope: ScopeId) {
        match target {
            Expr::Name(name) => self.bind(&name.id, Binding::Element(iterable, scope)),
            _ => self.visit_expr(target),
        }
    }

    /// A method can add an attribute to its class, through `cls` or the class's name.
    fn class_attribute(&mut self, target: &'a ast::ExprAttribute, value: &'a Expr) {
        let Expr::Name(owner) = &*target.value else { return };
        let class = self.module.enclosing(self.site.scope).find(|&scope| {
            matches!(self.module.scopes[scope].kind, ScopeKind::Class(class)
                if owner.id == "cls" || owner.id == class.name.id)
        });
        if let Some(class) = class {
            self.bind_in(class, target.attr.as_str(), Binding::Value(value, self.site.scope));
        }
    }

    fn chain(&mut self, whole: &'a ast::ExprAttribute) {
        let mut root = &*whole.value;
        while let Expr::Attribute(attribute) = root {
            root = &attribute.value;
        }
        if root.is_name_expr() {
            self.module.attributes.push((whole, self.site));
        }
    }

    /// `:=` binds outside the comprehension that it stands in.
    fn walrus(&mut self, named: &'a ast::ExprNamed) {
        self.visit_expr(&named.value);
        let Expr::Name(name) = &*named.target else { return };
        let scope = (self.module.enclosing(self.site.scope))
            .find(|&id| !matches!(self.module.scopes[id].kind, ScopeKind::Comprehension { .. }));
        let binding = Binding::Value(&named.value, self.site.scope);
        self.bind_in(scope.unwrap_or(Module::TOP), &name.id, binding);
    }

    fn lambda(&mut self, lambda: &'a ast::ExprLambda) {
        lambda.parameters.iter().for_each(|parameters| self.visit_parameters(parameters));
        self.within(ScopeKind::Lambda, |this| {
            lambda.parameters.iter().for_each(|parameters| this.bind_parameters(parameters));
            this.visit_expr(&lambda.body);
        });
    }

    fn comprehension(
        &mut self,
        loops: &'a [Comprehension],
        results: [Option<&'a Expr>; 2],
        lazy: bool,
    ) {
        let Some((first, rest)) = loops.split_first() else { return };
        // Only the first iterable is evaluated in the scope around it.
        self.visit_expr(&first.iter);
        let outer = self.site.scope;
        self.within(ScopeKind::Comprehension { lazy }, |this| {
            this.iterate(&first.target, &first.iter, outer);
            first.ifs.iter().for_each(|test| this.visit_expr(test));
            rest.iter().for_each(|inner| this.visit_comprehension(inner));
            let conditional = this.site.conditional || loops.iter().any(|it| !it.ifs.is_empty());
            this.at(Site { conditional, ..this.site }, |this| {
                results.into_iter().flatten().for_each(|result| this.visit_expr(result));
            });
        });
    }
}
