//! What an expression probably is, as far as the file itself tells.

use ruff_python_ast::{
    Expr, ExprCall, FStringPart, FStringValue, InterpolatedStringElement, Number, Operator,
};

use crate::{Binding, Module, ScopeId};

/// Stands in [`Module::text`] for a part that is known only at run time.
pub const UNKNOWN_PART: char = '\u{fffc}';

/// Names may refer to each other in a circle, or double a text at every step.
const MAX_STEPS: usize = 64;
const MAX_BYTES: usize = 4096;

impl<'a> Module<'a> {
    /// A string or a whole number as text. It follows names, and takes the default of a
    /// parameter or of a look-up such as `config.get("port", 80)`.
    pub fn text(&self, expr: &'a Expr, scope: ScopeId) -> String {
        let mut writer = Writer { module: self, text: String::new(), steps: 0, defaults: true };
        writer.write(expr, scope);
        writer.text
    }

    /// The same, but only when nothing at run time can change it.
    pub fn constant(&self, expr: &'a Expr, scope: ScopeId) -> Option<String> {
        let mut writer = Writer { module: self, text: String::new(), steps: 0, defaults: false };
        writer.write(expr, scope);
        Some(writer.text).filter(|text| !text.contains(UNKNOWN_PART))
    }

    /// What was assigned to a name, or to an attribute of `self`, each with its scope.
    pub fn assigned(&self, expr: &Expr, scope: ScopeId) -> Vec<(&'a Expr, ScopeId)> {
        let values = |bindings: &[Binding<'a>]| -> Vec<_> {
            let value = |binding: &Binding<'a>| match *binding {
                Binding::Value(value, scope) => Some((value, scope)),
                Binding::Parameter(default) => Some((default?, Self::TOP)),
                _ => None,
            };
            bindings.iter().filter_map(value).collect()
        };
        match expr {
            Expr::Name(name) => values(self.lookup(&name.id, scope)),
            Expr::Attribute(field) if is_self(&field.value) => {
                let stored = self.stores.iter().filter(|store| {
                    matches!(store.target, Expr::Attribute(it) if it.attr.id == field.attr.id)
                });
                let in_class = (self.enclosing(scope))
                    .filter(|&id| matches!(self.scopes[id].kind, crate::ScopeKind::Class(_)))
                    .filter_map(|id| self.scopes[id].bindings.get(field.attr.as_str()))
                    .flat_map(|bindings| values(bindings));
                stored.map(|store| (store.value, store.scope)).chain(in_class).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn is_self(expr: &Expr) -> bool {
    expr.as_name_expr().is_some_and(|name| name.id == "self" || name.id == "cls")
}

struct Writer<'m, 'a> {
    module: &'m Module<'a>,
    text: String,
    steps: usize,
    defaults: bool,
}

impl<'a> Writer<'_, 'a> {
    fn write(&mut self, expr: &'a Expr, scope: ScopeId) {
        self.steps += 1;
        match expr {
            _ if self.steps > MAX_STEPS || self.text.len() > MAX_BYTES => {
                self.text.push(UNKNOWN_PART)
            }
            Expr::StringLiteral(literal) => self.text += literal.value.to_str(),
            Expr::NumberLiteral(number) => match &number.value {
                Number::Int(whole) => self.text += &whole.to_string(),
                _ => self.text.push(UNKNOWN_PART),
            },
            Expr::FString(string) => self.formatted(&string.value, scope),
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                self.write(&sum.left, scope);
                self.write(&sum.right, scope);
            }
            _ => match self.simplified(expr, scope) {
                Some((value, scope)) => self.write(value, scope),
                None => self.text.push(UNKNOWN_PART),
            },
        }
    }

    /// A simpler expression with the same text.
    fn simplified(&self, expr: &'a Expr, scope: ScopeId) -> Option<(&'a Expr, ScopeId)> {
        match expr {
            Expr::Name(name) if !self.defaults => match self.module.lookup(&name.id, scope) {
                [Binding::Value(value, scope)] => Some((value, *scope)),
                _ => None,
            },
            _ if !self.defaults => None,
            Expr::Call(call) => Some((self.passed_on(call, scope)?, scope)),
            Expr::BoolOp(either) => Some((either.values.last()?, scope)),
            Expr::BinOp(format) if format.op == Operator::Mod => Some((&format.left, scope)),
            _ => self.module.assigned(expr, scope).first().copied(),
        }
    }

    fn passed_on(&self, call: &'a ExprCall, scope: ScopeId) -> Option<&'a Expr> {
        match self.module.original_name(&call.func, scope) {
            "str" | "int" => call.arguments.find_positional(0),
            "get" | "getenv" => call.arguments.find_argument_value("default", 1),
            "format" | "strip" | "rstrip" => Some(&call.func.as_attribute_expr()?.value),
            _ => None,
        }
    }

    fn formatted(&mut self, string: &'a FStringValue, scope: ScopeId) {
        for part in string {
            match part {
                FStringPart::Literal(literal) => self.text += &literal.value,
                FStringPart::FString(part) => {
                    for element in &part.elements {
                        match element {
                            InterpolatedStringElement::Literal(it) => self.text += &it.value,
                            InterpolatedStringElement::Interpolation(it) => {
                                self.write(&it.expression, scope);
                            }
                        }
                    }
                }
            }
        }
    }
}
