//! Whether a decorator leaves a function's signature as it is.

use python::ast::{Expr, ExprCall, StmtFunctionDef};
use python::{Binding, Module, Node, ScopeId, ScopeKind};

use crate::program::Question;
use crate::{Place, Program, Type};

const KEEPING: [&str; 9] = [
    "abc.abstractmethod",
    "classmethod",
    "functools.cache",
    "functools.lru_cache",
    "functools.wraps",
    "staticmethod",
    "typing.final",
    "typing.override",
    "typing_extensions.override",
];

impl<'a> Program<'a> {
    /// The type of a decorator, or of what is called to make it.
    pub(super) fn decorator(&self, definition: Place, decorator: &'a Expr) -> Type {
        let callee = decorator.as_call_expr().map_or(decorator, |call| &call.func);
        self.type_of(self.around(definition), callee)
    }

    pub(super) fn keeps_signature(
        &self,
        place: Place,
        function: &StmtFunctionDef,
        decorator: &'a Expr,
    ) -> bool {
        match self.decorator(place, decorator) {
            Type::Foreign(name) => KEEPING.contains(&&*name),
            Type::Function { function: wrapper, .. } if !decorator.is_call_expr() => {
                self.passes_calls_on(&wrapper.name, function.is_async)
            }
            _ => false,
        }
    }

    /// Whether a decorator hands every call to an async or a plain function as it came.
    pub fn passes_calls_on(&self, decorator: &str, is_async: bool) -> bool {
        let Some(place) = self.place_of(decorator) else {
            let wanted = if is_async { "async" } else { "sync" };
            return self.library.details("decorator", decorator).iter().any(|it| it == wanted);
        };
        let work = || {
            let wrappers = wrappers(self.module(place), place.scope)?;
            wrappers.iter().any(|it| it.is_none_or(|it| it == is_async)).then_some(Type::None)
        };
        self.answer(Question::Keeps(place, is_async), work) == Some(Type::None)
    }
}

/// Whether each wrapper that a decorator returns is async, or none for the function itself.
/// Gives up if any of them may change the arguments or the result.
fn wrappers(module: &Module, scope: ScopeId) -> Option<Vec<Option<bool>>> {
    let ScopeKind::Function(decorator) = module.scopes[scope].kind else { return None };
    let ([wrapped], 1) = (&decorator.parameters.args[..], decorator.parameters.len()) else {
        return None;
    };
    let wrapped = wrapped.name().as_str();
    let is_wrapped = |expr: &Expr| expr.as_name_expr().is_some_and(|it| it.id == wrapped);
    let calls = module.nodes_of(scope).iter().filter_map(|node| node.expr.as_call_expr());
    let mut calls = calls.filter(|call| is_wrapped(&call.func)).peekable();
    let is_called = calls.peek().is_some();
    if !calls.all(unpacks_only) {
        return None;
    }
    let wrapper = |value: &&Expr| {
        let name = match value {
            Expr::Call(wraps) if wraps.func.is_call_expr() => wraps.arguments.args.first()?,
            name => name,
        };
        match module.lookup(&name.as_name_expr()?.id, scope) {
            [Binding::Parameter(_)] => Some(None),
            [Binding::Definition(inner)] if is_called => {
                forwards(module, *inner, is_wrapped).map(Some)
            }
            _ => None,
        }
    };
    module.scopes[scope].returns.iter().map(wrapper).collect()
}

/// `f(*args, **kwargs)`
fn unpacks_only(call: &ExprCall) -> bool {
    let all = &call.arguments;
    matches!((&all.args[..], &all.keywords[..]), ([Expr::Starred(_)], [it]) if it.arg.is_none())
}

/// Whether a wrapper is async, if it takes any arguments and only passes them on.
fn forwards(module: &Module, scope: ScopeId, is_wrapped: impl Fn(&Expr) -> bool) -> Option<bool> {
    let ScopeKind::Function(wrapper) = module.scopes[scope].kind else { return None };
    let all = &wrapper.parameters;
    let names = [all.vararg.as_ref()?.name.as_str(), all.kwarg.as_ref()?.name.as_str()];
    let is_harmless = |node: &Node| match (node.expr, node.parent) {
        _ if node.site.scope != scope => false,
        (Expr::Yield(_) | Expr::YieldFrom(_), _) => false,
        (Expr::Name(name), parent) if names.contains(&name.id.as_str()) => {
            matches!(parent, Some(Expr::Call(_) | Expr::Starred(_)))
        }
        (expr, Some(Expr::Call(call))) if is_wrapped(expr) => is_wrapped(&call.func),
        _ => true,
    };
    let is_result = |value: &&Expr| match value.as_await_expr().map_or(*value, |it| &it.value) {
        Expr::Call(call) => is_wrapped(&call.func),
        other => matches!(other, Expr::Name(_) | Expr::If(_) | Expr::NoneLiteral(_)),
    };
    let is_plain = all.len() == 2
        && wrapper.decorator_list.iter().all(|it| {
            it.expression
                .as_call_expr()
                .is_some_and(|it| module.original_name(&it.func, scope) == "wraps")
        })
        && names.iter().all(|name| module.lookup(name, scope).len() == 1)
        && module.nodes_of(scope).iter().all(is_harmless)
        && module.scopes[scope].returns.iter().all(is_result);
    is_plain.then_some(wrapper.is_async)
}
