//! What the body of one function does, without the functions and classes inside it.

use python::ast::visitor::{self, Visitor};
use python::ast::{ExceptHandler, Expr, Stmt, StmtFunctionDef, StmtReturn};

#[derive(Default)]
pub struct Body<'a> {
    /// Each with whether a `try` is around it. An expression comes before its parts.
    pub expressions: Vec<(&'a Expr, bool)>,
    pub returns: Vec<&'a StmtReturn>,
    pub awaits: bool,
    pub yields: bool,
    /// Whether some path seems to end without `return` or `raise`.
    pub may_reach_end: bool,
    in_try: bool,
}

impl<'a> Body<'a> {
    pub fn of(function: &'a StmtFunctionDef) -> Self {
        let mut body = Self { may_reach_end: !leaves(&function.body), ..Self::default() };
        body.visit_body(&function.body);
        body
    }

    /// How often it reads a name.
    pub fn reads(&self, name: &str) -> usize {
        let names = self.expressions.iter().filter_map(|(expr, _)| expr.as_name_expr());
        names.filter(|it| it.id == name && it.ctx.is_load()).count()
    }
}

/// A look-up with a literal key: `owner["key"]`, or `owner.get("key")`.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub owner: &'a Expr,
    pub key: &'a str,
    pub literal: &'a Expr,
    /// Whether a missing key raises.
    pub is_strict: bool,
}

impl<'a> Lookup<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        let (owner, literal) = match expr {
            Expr::Subscript(item) if item.ctx.is_load() => (&*item.value, &*item.slice),
            Expr::Call(call) => {
                let method = call.func.as_attribute_expr().filter(|it| &it.attr == "get")?;
                (&*method.value, call.arguments.args.first()?)
            }
            _ => return None,
        };
        let key = literal.as_string_literal_expr()?.value.to_str();
        Some(Self { owner, key, literal, is_strict: expr.is_subscript_expr() })
    }
}

impl<'a> Visitor<'a> for Body<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let outer = self.in_try;
        match stmt {
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => return,
            Stmt::Return(statement) => self.returns.push(statement),
            Stmt::Try(statement) => self.in_try |= !statement.handlers.is_empty(),
            Stmt::For(each) => self.awaits |= each.is_async,
            Stmt::With(with) => self.awaits |= with.is_async,
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
        self.in_try = outer;
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.expressions.push((expr, self.in_try));
        self.awaits |= expr.is_await_expr();
        self.yields |= matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_));
        if !expr.is_lambda_expr() {
            visitor::walk_expr(self, expr);
        }
    }

    fn visit_comprehension(&mut self, each: &'a python::ast::Comprehension) {
        self.awaits |= each.is_async;
        visitor::walk_comprehension(self, each);
    }
}

/// Whether a block ends in `return` or `raise`. A loop at its end is taken to do so.
fn leaves(block: &[Stmt]) -> bool {
    let always = |stmt: &Stmt| match stmt {
        Stmt::Return(_) | Stmt::Raise(_) | Stmt::While(_) => true,
        Stmt::If(branches) => {
            let others = &branches.elif_else_clauses;
            leaves(&branches.body)
                && others.last().is_some_and(|last| last.test.is_none())
                && others.iter().all(|clause| leaves(&clause.body))
        }
        Stmt::Try(statement) => {
            let mut handlers = statement.handlers.iter();
            leaves(&statement.finalbody)
                || (leaves(&statement.body) || leaves(&statement.orelse))
                    && handlers.all(|ExceptHandler::ExceptHandler(it)| leaves(&it.body))
        }
        Stmt::With(with) => leaves(&with.body),
        Stmt::Match(statement) => statement.cases.iter().all(|case| leaves(&case.body)),
        _ => false,
    };
    block.iter().any(always) || matches!(block.last(), Some(Stmt::For(_)))
}
