//! Tells a handler that has a fallback from one that lets a feature fail.

use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{ExceptHandlerExceptHandler, Expr, Stmt};

use crate::Recovery;

/// A longer body does more than fetch the value for which it has a default.
const SHORT_BODY: usize = 3;

/// Parts of the names and texts with which code reports a failure.
const REPORTING_WORDS: [&str; 8] =
    ["log", "print", "warn", "err", "fail", "debug", "exception", "traceback"];

/// The body of a `try`, or of `with suppress(…)`.
pub(super) struct Attempt<'a> {
    pub body: &'a [Stmt],
    /// The statement after the whole `try`.
    pub next: Option<&'a Stmt>,
    /// Whether it assigns a variable that already has a value.
    pub has_default: bool,
    /// Whether it returns a value, or skips the code after it when it succeeds.
    pub returns: bool,
}

impl Attempt<'_> {
    pub fn recovery(&self, clause: Option<&ExceptHandlerExceptHandler>) -> Recovery {
        let handler = clause.map_or(&[][..], |clause| &clause.body);
        let exception = clause.and_then(|clause| clause.name.as_deref());
        if handler.iter().any(|statement| is_alternative(statement, exception)) {
            return Recovery::Fallback;
        }
        match handler.last() {
            Some(Stmt::Return(exit)) => {
                let is_silent = exit.value.as_deref().is_none_or(Expr::is_none_literal_expr);
                if is_silent && self.returns { Recovery::Maybe } else { Recovery::None }
            }
            Some(Stmt::Continue(_)) if self.returns => Recovery::Maybe,
            Some(Stmt::Continue(_) | Stmt::Break(_)) => Recovery::None,
            _ if self.returns && self.next.is_some() => Recovery::Fallback,
            _ if self.has_default && self.body.len() <= SHORT_BODY => Recovery::Fallback,
            _ if self.has_default || self.returns || self.next.is_some_and(Stmt::is_try_stmt) => {
                Recovery::Maybe
            }
            _ => Recovery::None,
        }
    }
}

/// Whether a statement of a handler does more than report the failure.
fn is_alternative(statement: &Stmt, exception: Option<&str>) -> bool {
    let any = |body: &[Stmt]| body.iter().any(|it| is_alternative(it, exception));
    let is_other = |value: &Expr| !any_over_expr(value, |part: &Expr| reports(part, exception));
    match statement {
        Stmt::Pass(_) | Stmt::Continue(_) | Stmt::Break(_) | Stmt::Raise(_) => false,
        Stmt::Import(_) | Stmt::ImportFrom(_) | Stmt::AugAssign(_) => false,
        Stmt::Return(exit) => {
            exit.value.as_deref().is_some_and(|it| !it.is_none_literal_expr() && is_other(it))
        }
        Stmt::Assign(assign) => is_other(&assign.value),
        Stmt::Expr(call) => {
            matches!(*call.value, Expr::Call(_) | Expr::Await(_)) && is_other(&call.value)
        }
        Stmt::If(branches) => {
            any(&branches.body) || branches.elif_else_clauses.iter().any(|it| any(&it.body))
        }
        Stmt::Try(attempt) => any(&attempt.body),
        _ => true,
    }
}

fn reports(part: &Expr, exception: Option<&str>) -> bool {
    let text = match part {
        Expr::Name(name) if Some(name.id.as_str()) == exception => return true,
        Expr::Name(name) => name.id.as_str(),
        Expr::Attribute(attribute) => attribute.attr.as_str(),
        Expr::StringLiteral(literal) => literal.value.to_str(),
        _ => return false,
    };
    let text = text.to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| REPORTING_WORDS.iter().any(|it| word.starts_with(it)))
}
