//! One walk over a script, which notes where the things that matter to failures are.

use std::collections::{BTreeMap, BTreeSet};

use oxc_ast::ast::{
    Argument, AssignmentExpression, CallExpression, Expression, ExpressionStatement, FunctionBody,
    Program, ReturnStatement, Statement, ThrowStatement, TryStatement, VariableDeclarator,
};
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_span::{GetSpan, Span};

/// Playwright's methods that send a function to the page.
const IN_PAGE: [&str; 7] = [
    "evaluate",
    "evaluateAll",
    "evaluateHandle",
    "$eval",
    "$$eval",
    "waitForFunction",
    "addInitScript",
];
/// Calls that can fail a step.
const FAILING: [&str; 4] = ["expect", "assert", "reject", "fail"];

/// A function, written in place or named.
pub enum Callback {
    Inline(Span),
    Named(String),
}

/// Code that receives a failure.
pub struct Handler {
    /// Where to point.
    pub place: Span,
    pub callback: Callback,
}

/// A chain of calls and members: `expect(a).not.toBe(b)` has `expect`, `not` and `toBe`.
pub struct Chain {
    pub span: Span,
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct Outline {
    pub handlers: Vec<Handler>,
    pub in_page: Vec<Callback>,
    pub functions: BTreeMap<String, Span>,
    /// Each `throw`, assertion and rejection.
    pub failures: BTreeSet<u32>,
    /// Where each plain call is, and the name that it calls.
    pub calls: BTreeMap<u32, String>,
    pub assignments: BTreeSet<u32>,
    pub returns_in_finally: Vec<Span>,
    /// Statements that drop a call's value, and whether they await it first.
    pub dropped: Vec<(Chain, bool)>,
    pub skips: Vec<Span>,
    in_finally: bool,
}

impl Outline {
    pub fn of(program: &Program) -> Self {
        let mut outline = Self::default();
        outline.visit_program(program);
        outline
    }
}

impl<'a> VisitJs<'a> for Outline {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if let Statement::FunctionDeclaration(function) = statement {
            self.functions
                .extend(function.id.as_ref().map(|id| (id.name.to_string(), function.span)));
        }
        walk_js::walk_statement(self, statement);
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        let function =
            declarator.init.as_ref().filter(|init| init.get_inner_expression().is_function());
        if let Some((name, function)) = declarator.id.get_identifier_name().zip(function) {
            self.functions.insert(name.to_string(), function.span());
        }
        walk_js::walk_variable_declarator(self, declarator);
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        let outer = std::mem::take(&mut self.in_finally);
        walk_js::walk_function_body(self, body);
        self.in_finally = outer;
    }

    fn visit_try_statement(&mut self, statement: &TryStatement<'a>) {
        self.visit_block_statement(&statement.block);
        if let Some(clause) = &statement.handler {
            let place = Span::new(clause.span.start, clause.body.span.start + 1);
            self.handlers.push(Handler { place, callback: Callback::Inline(clause.body.span) });
            self.visit_block_statement(&clause.body);
        }
        if let Some(finalizer) = &statement.finalizer {
            let outer = std::mem::replace(&mut self.in_finally, true);
            self.visit_block_statement(finalizer);
            self.in_finally = outer;
        }
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        self.returns_in_finally.extend(self.in_finally.then_some(statement.span));
        walk_js::walk_return_statement(self, statement);
    }

    fn visit_throw_statement(&mut self, statement: &ThrowStatement<'a>) {
        self.failures.insert(statement.span.start);
        walk_js::walk_throw_statement(self, statement);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        if !assignment.right.is_literal() {
            self.assignments.insert(assignment.span.start);
        }
        walk_js::walk_assignment_expression(self, assignment);
    }

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        let (value, is_awaited) = match statement.expression.get_inner_expression() {
            Expression::AwaitExpression(awaited) => (&awaited.argument, true),
            Expression::UnaryExpression(voided) => (&voided.argument, false),
            value => (value, false),
        };
        self.dropped.push((Chain { span: statement.span, names: names(value) }, is_awaited));
        walk_js::walk_expression_statement(self, statement);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let names = names(&call.callee);
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let handler = match names[..] {
            [.., "catch"] => call.arguments.first(),
            [.., "then"] => call.arguments.get(1),
            _ => None,
        };
        self.handlers
            .extend(handler.map(|it| Handler { place: it.span(), callback: callback(it) }));
        match names[..] {
            ["test" | "$test" | "testInfo" | "$testInfo", .., "skip" | "fixme" | "fail"] => {
                self.skips.push(call.span)
            }
            [.., method] if IN_PAGE.contains(&method) => {
                self.in_page.extend(call.arguments.iter().map(callback))
            }
            ["Promise", first] | [first, ..] if FAILING.contains(&first) => {
                _ = self.failures.insert(call.span.start)
            }
            [name] => _ = self.calls.insert(call.span.start, name.to_owned()),
            _ => {}
        }
        walk_js::walk_call_expression(self, call);
    }
}

fn callback(argument: &Argument) -> Callback {
    match argument.as_expression().and_then(Expression::get_identifier_reference) {
        Some(identifier) => Callback::Named(identifier.name.to_string()),
        None => Callback::Inline(argument.span()),
    }
}

fn names(mut expression: &Expression) -> Vec<String> {
    let mut names = Vec::new();
    loop {
        expression = expression.get_inner_expression();
        if let Some(member) = expression.get_member_expr() {
            names.push(member.static_property_name().unwrap_or_default().to_owned());
            expression = member.object();
        } else if let Expression::CallExpression(call) = expression {
            expression = &call.callee;
        } else {
            names.extend(expression.get_identifier_reference().map(|root| root.name.to_string()));
            names.reverse();
            return names;
        }
    }
}
