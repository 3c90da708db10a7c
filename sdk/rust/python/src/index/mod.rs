//! The one walk that turns a syntax tree into a [`Module`].

mod expressions;
mod flow;
mod recovery;
mod statements;

use std::cell::OnceCell;
use std::mem::{replace, take};

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Expr, InterpolatedStringElement, Parameters, Pattern, PythonVersion, Stmt, StringLiteral,
    TypeParam,
};
use ruff_python_parser::semantic_errors::{SemanticSyntaxChecker, SemanticSyntaxError};

use self::flow::Flow;
use crate::{Binding, Import, Module, Node, Scope, ScopeId, ScopeKind, Site, is_identifier, span};

/// Fails with the first error that Python finds after parsing, such as a stray `await`.
pub(crate) fn build<'a>(
    suite: &'a [Stmt],
    text: &str,
    version: PythonVersion,
) -> Result<Module<'a>, SemanticSyntaxError> {
    let mut indexer = Indexer {
        module: Module::default(),
        site: Site::default(),
        in_loop: false,
        flow: Flow::default(),
        statement: None,
        next_statement: None,
        parent: None,
        text,
        version,
        checker: SemanticSyntaxChecker::new(),
        error: OnceCell::new(),
    };
    indexer.open_scope(ScopeKind::Module, None);
    indexer.visit_body(suite);
    let Indexer { mut module, error, flow, .. } = indexer;
    module.scopes[Module::TOP].nodes = 0..module.nodes.len();
    module.reaching = flow.into_reaching();
    name_calls(&mut module);
    error.into_inner().map_or(Ok(module), Err)
}

/// Runs after the walk, because a function may use a name that is imported below it.
fn name_calls(module: &mut Module) {
    let mut calls = take(&mut module.calls);
    for call in &mut calls {
        call.name = module.original_name(&call.node.func, call.site.scope);
        if matches!(call.name, "import_module" | "__import__")
            && let Some(Expr::StringLiteral(literal)) = call.argument("name", 0)
            && let name = literal.value.to_str()
            && name.split('.').all(is_identifier)
            // A0 has an `import_module` of its own, which takes a path.
            && !name.ends_with(".py")
        {
            module.imports.push(Import {
                level: 0,
                module: name,
                name: None,
                alias: Some(""),
                module_span: span(literal),
                name_span: span(literal),
                site: call.site,
            });
        }
    }
    module.calls = calls;
}

pub(crate) struct Indexer<'a, 'text> {
    pub(crate) module: Module<'a>,
    pub(crate) site: Site,
    pub(crate) in_loop: bool,
    flow: Flow<'a>,
    statement: Option<&'a Stmt>,
    /// The one after `statement` in the same block.
    next_statement: Option<&'a Stmt>,
    parent: Option<&'a Expr>,
    pub(crate) text: &'text str,
    pub(crate) version: PythonVersion,
    checker: SemanticSyntaxChecker,
    pub(crate) error: OnceCell<SemanticSyntaxError>,
}

impl<'a> Indexer<'a, '_> {
    fn open_scope(&mut self, kind: ScopeKind<'a>, parent: Option<ScopeId>) -> ScopeId {
        self.module.scopes.push(Scope {
            kind,
            parent,
            bindings: Default::default(),
            nodes: self.module.nodes.len()..self.module.nodes.len(),
            globals: Vec::new(),
            returns: Vec::new(),
            raises: Vec::new(),
        });
        self.module.scopes.len() - 1
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.module.scopes[self.site.scope]
    }

    /// Walks with other circumstances.
    fn at(&mut self, site: Site, walk: impl FnOnce(&mut Self)) {
        let outer = replace(&mut self.site, site);
        walk(self);
        self.site = outer;
    }

    /// Walks in a new scope, and returns it.
    fn within(&mut self, kind: ScopeKind<'a>, walk: impl FnOnce(&mut Self)) -> ScopeId {
        let scope = self.open_scope(kind, Some(self.site.scope));
        let mut site = Site { scope, ..self.site };
        if matches!(kind, ScopeKind::Function(_) | ScopeKind::Lambda) {
            // The body runs later, when the `try` around the definition is over.
            site.guard = None;
        }
        let in_loop = take(&mut self.in_loop);
        self.at(site, walk);
        self.in_loop = in_loop;
        self.module.scopes[scope].nodes.end = self.module.nodes.len();
        scope
    }

    /// Walks code that may be skipped, so that what it assigns is not certain after it.
    fn block(&mut self, repeats: bool, walk: impl FnOnce(&mut Self)) {
        self.flow.enter(self.site.scope, repeats);
        walk(self);
        self.flow.leave();
    }

    /// Walks code that a condition may skip.
    fn branch(&mut self, walk: impl FnOnce(&mut Self)) {
        self.at(Site { conditional: true, ..self.site }, |this| this.block(false, walk));
    }

    fn bind(&mut self, name: &'a str, binding: Binding<'a>) {
        let is_global = self.scope().globals.iter().any(|(global, _)| *global == name);
        self.bind_in(if is_global { Module::TOP } else { self.site.scope }, name, binding);
    }

    fn bind_in(&mut self, scope: ScopeId, name: &'a str, binding: Binding<'a>) {
        self.flow.bind(scope, name, self.site.scope);
        self.module.scopes[scope].bindings.entry(name).or_default().push(binding);
    }

    fn bind_parameters(&mut self, parameters: &'a Parameters) {
        for parameter in parameters {
            self.bind(parameter.name().as_str(), Binding::Parameter(parameter.default()));
        }
    }
}

impl<'a> Visitor<'a> for Indexer<'a, '_> {
    fn visit_body(&mut self, body: &'a [Stmt]) {
        self.block(false, |this| {
            for (at, stmt) in body.iter().enumerate() {
                this.next_statement = body.get(at + 1);
                this.visit_stmt(stmt);
            }
        });
    }

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let mut checker = take(&mut self.checker);
        checker.visit_stmt(stmt, self);
        self.checker = checker;
        let outer = self.statement.replace(stmt);
        self.statement(stmt);
        self.statement = outer;
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let mut checker = take(&mut self.checker);
        checker.visit_expr(expr, self);
        self.checker = checker;
        let (parent, site) = (self.parent.replace(expr), self.site);
        self.module.nodes.extend(self.statement.map(|statement| Node {
            expr,
            parent,
            statement,
            site,
        }));
        self.expression(expr, parent);
        self.parent = parent;
    }

    fn visit_annotation(&mut self, expr: &'a Expr) {
        self.at(Site { annotation: true, ..self.site }, |this| this.visit_expr(expr));
    }

    /// Its own scope is not kept, so it counts as a variable of the scope around it.
    fn visit_type_param(&mut self, parameter: &'a TypeParam) {
        self.bind(parameter.name().as_str(), Binding::Unknown);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let captured = match pattern {
            Pattern::MatchAs(pattern) => &pattern.name,
            Pattern::MatchStar(pattern) => &pattern.name,
            Pattern::MatchMapping(pattern) => &pattern.rest,
            _ => &None,
        };
        if let Some(name) = captured {
            self.bind(name.as_str(), Binding::Unknown);
        }
        visitor::walk_pattern(self, pattern);
    }

    fn visit_string_literal(&mut self, literal: &'a StringLiteral) {
        self.module.strings.push((&literal.value, span(literal)));
    }

    fn visit_interpolated_string_element(&mut self, element: &'a InterpolatedStringElement) {
        if let InterpolatedStringElement::Literal(literal) = element {
            self.module.strings.push((&literal.value, span(literal)));
        }
        visitor::walk_interpolated_string_element(self, element);
    }
}
