//! What statements bind, and under which circumstances their bodies run.

use std::mem::replace;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, CmpOp, ExceptHandler, Expr, Stmt};

use super::Indexer;
use super::recovery::Attempt;
use crate::{Binding, Guard, Handler, Import, Recovery, ScopeKind, Site, span};

impl<'a> Indexer<'a, '_> {
    pub(super) fn statement(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => import.names.iter().for_each(|alias| self.import(alias)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::If(branches) => self.branches(branches),
            Stmt::Try(statement) => self.try_statement(statement),
            Stmt::With(with) => self.with(with),
            Stmt::Assign(assign) => {
                self.visit_expr(&assign.value);
                assign.targets.iter().for_each(|target| self.assign(target, &assign.value));
            }
            Stmt::AnnAssign(ast::StmtAnnAssign {
                target, annotation, value: Some(value), ..
            }) => {
                self.visit_expr(value);
                self.visit_annotation(annotation);
                self.module.annotations.insert(span(&**value).start, annotation);
                self.assign(target, value);
            }
            Stmt::AnnAssign(bare) if let Expr::Name(name) = &*bare.target => {
                self.visit_annotation(&bare.annotation);
                self.bind(&name.id, Binding::Annotation(&bare.annotation));
            }
            Stmt::AugAssign(update) if let Expr::Name(name) = &*update.target => {
                self.flow.read(self.site.scope, name);
                visitor::walk_stmt(self, stmt);
            }
            Stmt::Match(choice) => {
                self.visit_expr(&choice.subject);
                for case in &choice.cases {
                    self.branch(|this| this.visit_match_case(case));
                }
            }
            Stmt::Nonlocal(shared) => shared.names.iter().for_each(|name| self.nonlocal(name)),
            Stmt::For(each) => {
                self.visit_expr(&each.iter);
                let head =
                    |this: &mut Self| this.iterate(&each.target, &each.iter, this.site.scope);
                self.repeat(head, &each.body, &each.orelse);
            }
            Stmt::While(until) => {
                self.repeat(|this| this.visit_expr(&until.test), &until.body, &until.orelse);
            }
            Stmt::Global(global) => {
                let names = global.names.iter().map(|name| (name.as_str(), name.range));
                self.scope().globals.extend(names);
            }
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                self.scope().returns.push(value);
                self.visit_expr(value);
            }
            Stmt::Raise(_) | Stmt::Assert(_) => {
                self.scope().raises.push(span(stmt).start);
                visitor::walk_stmt(self, stmt);
            }
            Stmt::Expr(doc) if doc.value.is_string_literal_expr() => {}
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn function(&mut self, function: &'a ast::StmtFunctionDef) {
        function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        function.type_params.iter().for_each(|parameters| self.visit_type_params(parameters));
        self.visit_parameters(&function.parameters);
        function.returns.iter().for_each(|returns| self.visit_annotation(returns));
        let scope = self.within(ScopeKind::Function(function), |this| {
            this.bind_parameters(&function.parameters);
            this.visit_body(&function.body);
        });
        self.bind(function.name.as_str(), Binding::Definition(scope));
    }

    fn class(&mut self, class: &'a ast::StmtClassDef) {
        class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        class.type_params.iter().for_each(|parameters| self.visit_type_params(parameters));
        class.arguments.iter().for_each(|bases| self.visit_arguments(bases));
        let scope = self.within(ScopeKind::Class(class), |this| this.visit_body(&class.body));
        self.bind(class.name.as_str(), Binding::Definition(scope));
    }

    /// Any call may change such a variable, so nothing is known of it, here or where it lives.
    fn nonlocal(&mut self, name: &'a str) {
        let scopes = self.module.enclosing(self.site.scope);
        let is_function =
            |&id: &usize| matches!(self.module.scopes[id].kind, ScopeKind::Function(_));
        for scope in scopes.filter(is_function).collect::<Vec<_>>() {
            self.bind_in(scope, name, Binding::Unknown);
            self.flow.share(scope, name);
        }
    }

    fn import(&mut self, alias: &'a ast::Alias) {
        self.add_import(Import {
            level: 0,
            module: alias.name.as_str(),
            name: None,
            alias: alias.asname.as_deref(),
            module_span: span(&alias.name),
            name_span: span(&alias.name),
            site: self.site,
        });
    }

    fn import_from(&mut self, from: &'a ast::StmtImportFrom) {
        for alias in &from.names {
            self.add_import(Import {
                level: from.level as usize,
                module: from.module.as_deref().unwrap_or_default(),
                name: Some(alias.name.as_str()),
                alias: alias.asname.as_deref(),
                module_span: from.module.as_ref().map_or(span(from), span),
                name_span: span(&alias.name),
                site: self.site,
            });
        }
    }

    fn add_import(&mut self, import: Import<'a>) {
        self.bind(import.bound(), Binding::Import(self.module.imports.len()));
        self.module.imports.push(import);
    }

    fn branches(&mut self, branches: &'a ast::StmtIf) {
        self.visit_expr(&branches.test);
        let mut then = Site { conditional: true, ..self.site };
        then.typing_only |= last_name(&branches.test) == Some("TYPE_CHECKING");
        then.script_only |= tests_for_main(&branches.test);
        self.module.is_script |= then.script_only;
        self.at(then, |this| this.visit_body(&branches.body));
        for clause in &branches.elif_else_clauses {
            self.branch(|this| this.visit_elif_else_clause(clause));
        }
    }

    fn repeat(&mut self, head: impl FnOnce(&mut Self), body: &'a [Stmt], orelse: &'a [Stmt]) {
        let outer = replace(&mut self.in_loop, true);
        self.block(true, |this| {
            head(this);
            this.visit_body(body);
        });
        self.in_loop = outer;
        self.visit_body(orelse);
    }

    fn try_statement(&mut self, statement: &'a ast::StmtTry) {
        let handlers = || statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
        let swallowing = handlers().filter(|it| !matches!(it.body.last(), Some(Stmt::Raise(_))));
        let swallowing = swallowing.map(|handler| {
            let catches = match handler.type_.as_deref() {
                None => vec!["BaseException"],
                Some(Expr::Tuple(types)) => types.elts.iter().filter_map(last_name).collect(),
                Some(single) => last_name(single).into_iter().collect(),
            };
            let start = span(handler).start;
            let recovery = Recovery::None;
            (Handler { catches, span: start..start + "except".len(), recovery }, Some(handler))
        });
        let guard = self.guarded(swallowing.collect(), &statement.body);
        for handler in handlers() {
            handler.type_.iter().for_each(|types| self.visit_expr(types));
            handler.name.iter().for_each(|name| self.bind(name.as_str(), Binding::Unknown));
            let site = Site { fallback_of: Some(guard), ..self.site };
            self.at(site, |this| this.visit_body(&handler.body));
        }
        self.visit_body(&statement.orelse);
        self.visit_body(&statement.finalbody);
    }

    fn with(&mut self, with: &'a ast::StmtWith) {
        with.items.iter().for_each(|item| self.visit_with_item(item));
        let calls = with.items.iter().filter_map(|item| item.context_expr.as_call_expr());
        let handlers: Vec<_> = calls
            .filter(|call| last_name(&call.func) == Some("suppress"))
            .map(|call| {
                let catches = call.arguments.args.iter().filter_map(last_name).collect();
                (Handler { catches, span: span(call), recovery: Recovery::None }, None)
            })
            .collect();
        if handlers.is_empty() {
            self.visit_body(&with.body);
        } else {
            self.guarded(handlers, &with.body);
        }
    }

    /// Each handler comes with its `except` clause, if it is one.
    fn guarded(
        &mut self,
        handlers: Vec<(Handler<'a>, Option<&ast::ExceptHandlerExceptHandler>)>,
        body: &'a [Stmt],
    ) -> usize {
        let guard = self.module.guards.len();
        self.module.guards.push(Guard { outer: self.site.guard, handlers: Vec::new() });
        let (next, returns) = (self.next_statement, self.scope().returns.len());
        let outer = self.flow.begin_attempt();
        self.at(Site { guard: Some(guard), ..self.site }, |this| this.visit_body(body));
        let has_default = self.flow.end_attempt(outer);
        let leaves =
            matches!(body.last(), Some(Stmt::Return(_) | Stmt::Break(_) | Stmt::Continue(_)));
        let returns = leaves || self.scope().returns.len() > returns;
        let attempt = Attempt { body, next, has_default, returns };
        let judged = |(handler, clause)| Handler { recovery: attempt.recovery(clause), ..handler };
        self.module.guards[guard].handlers = handlers.into_iter().map(judged).collect();
        guard
    }
}

fn last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(name.id.as_str()),
        Expr::Attribute(attribute) => Some(attribute.attr.as_str()),
        _ => None,
    }
}

fn tests_for_main(test: &Expr) -> bool {
    let Expr::Compare(compare) = test else { return false };
    let is_main =
        |expr: &Expr| expr.as_string_literal_expr().is_some_and(|it| it.value == *"__main__");
    *compare.ops == [CmpOp::Eq]
        && (is_main(&compare.left) || compare.comparators.iter().any(is_main))
}
