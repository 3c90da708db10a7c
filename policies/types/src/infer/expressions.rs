//! The type of an expression.

use python::ast::{BoolOp, Expr, ExprBinOp, ExprSubscript, Number, Operator, UnaryOp};
use python::{Module, join};

use crate::program::Question;
use crate::{ANY_CLASS, Place, Program, Type};

impl Type {
    /// The type that an expression has by its form alone.
    pub fn of_literal(expr: &Expr) -> Option<Self> {
        Some(Self::instance(match expr {
            Expr::NoneLiteral(_) => return Some(Self::None),
            Expr::StringLiteral(_) | Expr::FString(_) => "str",
            Expr::BytesLiteral(_) => "bytes",
            Expr::BooleanLiteral(_) => "bool",
            Expr::UnaryOp(negation) if negation.op == UnaryOp::Not => "bool",
            Expr::NumberLiteral(number) => match number.value {
                Number::Int(_) => "int",
                Number::Float(_) => "float",
                Number::Complex { .. } => return None,
            },
            Expr::List(_) | Expr::ListComp(_) => "list",
            Expr::Dict(_) | Expr::DictComp(_) => "dict",
            Expr::Set(_) | Expr::SetComp(_) => "set",
            Expr::Tuple(_) => "tuple",
            _ => return None,
        }))
    }

    /// The type of a list's elements or a dict's values.
    pub fn item(&self) -> Self {
        match self.present() {
            Self::Instance { item: Some(item), .. } if **item != *ANY_CLASS => {
                Self::instance(item.clone())
            }
            _ => Self::Unknown,
        }
    }

    pub fn is_a(&self, class: &str) -> bool {
        self.class().is_some_and(|it| **it == *class)
    }
}

impl<'a> Program<'a> {
    /// The type of an expression that stands in the scope `place`.
    pub fn type_of(&self, place: Place, expr: &'a Expr) -> Type {
        if let Some(literal) = Type::of_literal(expr) {
            return literal;
        }
        let question = Question::Value(std::ptr::from_ref(expr).addr());
        self.answer(question, || Some(self.evaluate(place, expr))).unwrap_or_default()
    }

    /// Whether the code tests the type of a dotted name, and so expects more than one.
    pub fn is_tested(&self, place: Place, expr: &Expr) -> bool {
        let dotted = || Module::dotted(expr).map(|(root, rest)| join(root, &rest));
        self.outline(place).is_tested(self.module(place), place.scope, dotted)
    }

    fn evaluate(&self, place: Place, expr: &'a Expr) -> Type {
        let of = |expr| self.type_of(place, expr);
        match expr {
            Expr::Name(_) | Expr::Attribute(_) if self.is_tested(place, expr) => Type::Unknown,
            Expr::Name(name) => self.read(place, name),
            Expr::Attribute(it) => self.attribute(&of(&it.value), &it.attr).unwrap_or_default(),
            Expr::Call(call) => self.result_of(place, call),
            Expr::Await(it) => match of(&it.value).present() {
                Type::Coroutine(result) => Type::clone(result),
                _ => Type::Unknown,
            },
            Expr::Subscript(item) => self.subscript(place, item),
            Expr::BinOp(operation) => self.operation(place, operation),
            Expr::BoolOp(either) if either.op == BoolOp::Or => {
                Type::union(either.values.iter().map(of))
            }
            Expr::If(choice) => Type::union([of(&choice.body), of(&choice.orelse)]),
            Expr::Named(named) => of(&named.value),
            _ => Type::Unknown,
        }
    }

    fn subscript(&self, place: Place, item: &'a ExprSubscript) -> Type {
        let whole = self.type_of(place, &item.value);
        match &*item.slice {
            _ if whole.is_a("str") => whole.present().clone(),
            Expr::Slice(_) if whole.is_a("list") => whole.present().clone(),
            Expr::Slice(_) => Type::Unknown,
            key => self.keyword(place, &item.value, key).unwrap_or_else(|| whole.item()),
        }
    }

    fn operation(&self, place: Place, operation: &'a ExprBinOp) -> Type {
        let left = self.type_of(place, &operation.left);
        let keeps_type = match operation.op {
            Operator::Add => left.is_a("str") && self.type_of(place, &operation.right).is_a("str"),
            Operator::Mod => left.is_a("str"),
            Operator::Div => left.is_a("pathlib.Path"),
            _ => false,
        };
        if keeps_type { left.present().clone() } else { Type::Unknown }
    }
}
