//! The signature of a function of the program.

use std::rc::Rc;

use python::ScopeKind;
use python::ast::{Expr, Stmt, StmtFunctionDef};

use super::variables::declared_union;
use crate::outline::receiver;
use crate::program::Question;
use crate::{Function, Place, Program, Signature, Type};

/// Inference compares signatures and binds calls to them, so their size must be bounded.
const MAX_PARAMETERS: usize = 64;

impl<'a> Program<'a> {
    /// What the name of a function or class stands for, after its decorators.
    pub(super) fn definition(&self, place: Place) -> Type {
        let work = || match self.kind(place) {
            ScopeKind::Class(class) => self.class(place, class),
            ScopeKind::Function(function) => {
                let name = self.name_of(place)?.clone();
                let mut decorators = function.decorator_list.iter();
                let is_plain = function.parameters.len() <= MAX_PARAMETERS
                    && decorators.all(|it| self.keeps_signature(place, function, &it.expression));
                is_plain.then(|| Type::Function {
                    function: Rc::new(Function {
                        name,
                        signature: self.signature(place, function),
                    }),
                    is_bound: false,
                })
            }
            _ => None,
        };
        self.answer(Question::Definition(place), work).unwrap_or_default()
    }

    /// The scope that evaluates a definition's decorators, annotations and bases.
    pub(super) fn around(&self, place: Place) -> Place {
        place.at(self.module(place).scopes[place.scope].parent.unwrap_or_default())
    }

    fn signature(&self, place: Place, function: &'a StmtFunctionDef) -> Signature {
        let (module, outline) = (self.module(place), self.outline(place));
        let mut signature = Signature::of(function);
        for (parameter, node) in signature.parameters.iter_mut().zip(&*function.parameters) {
            // A function that tests an argument's type takes more than its annotation says.
            if let Some(annotation) = node.annotation()
                && !outline.is_tested(module, place.scope, || Some(node.name().to_string()))
            {
                let declared = self.annotation(self.around(place), annotation);
                let default =
                    node.default().and_then(Type::of_literal).filter(|it| *it != Type::None);
                parameter.annotation = Type::union([declared].into_iter().chain(default)).plain();
            }
        }
        signature.receiver = receiver(module, place.scope);
        signature.is_async &= !outline.generators.contains(&place.scope);
        signature.returns = self.returns(place, function);
        signature
    }

    pub(super) fn returns(&self, place: Place, function: &'a StmtFunctionDef) -> Type {
        if self.outline(place).generators.contains(&place.scope) {
            return Type::Unknown;
        }
        let values = &self.module(place).scopes[place.scope].returns;
        let actual = values.iter().map(|value| (self.type_of(place, value), false));
        let declared = function.returns.as_ref().map(|it| self.annotation(self.around(place), it));
        match declared {
            Some(declared) if declared.is_known() => {
                declared_union(actual.chain([(declared, true)]))
            }
            // Whatever replaces it decides what it returns.
            _ if is_placeholder(function) => Type::Unknown,
            _ if values.is_empty() => Type::None,
            _ => declared_union(actual),
        }
        .plain()
    }
}

fn is_placeholder(function: &StmtFunctionDef) -> bool {
    function.body.iter().all(|statement| match statement {
        Stmt::Pass(_) | Stmt::Raise(_) => true,
        Stmt::Expr(it) => matches!(*it.value, Expr::EllipsisLiteral(_) | Expr::StringLiteral(_)),
        Stmt::Return(it) => it.value.as_deref().is_none_or(Expr::is_none_literal_expr),
        _ => false,
    })
}
