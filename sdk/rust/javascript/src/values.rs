//! What an expression is worth, as far as that shows without running it.

use std::iter::successors;

use oxc_ast::AstKind;
use oxc_ast::ast::{BinaryOperator, Expression, IdentifierReference};

use crate::Script;

/// Stands in [`Script::text`] for a part that is computed.
pub const UNKNOWN_PART: char = '\u{fffc}';

/// Names may stand for each other in a circle, or double a text again and again.
const MAX_ALIASES: usize = 8;
const MAX_STEPS: usize = 256;

/// A piece of a text that is put together with `+` or a template.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Text(&'a str),
    Computed(&'a Expression<'a>),
}

/// Where a name was imported from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    pub url: String,
    /// The name that the module exports it under. None for the module as a whole.
    pub name: Option<String>,
}

impl<'a> Script<'a> {
    /// Follows a name that is given its value once to that value.
    pub fn value(&self, expression: &'a Expression<'a>) -> &'a Expression<'a> {
        let given = |expression: &&'a Expression<'a>| {
            let Expression::Identifier(name) = *expression else { return None };
            match self.binding(name).filter(|it| !it.is_reassigned)?.declaration {
                AstKind::VariableDeclarator(it) if it.id.is_binding_identifier() => {
                    it.init.as_ref()
                }
                _ => None,
            }
        };
        successors(Some(expression), given).take(MAX_ALIASES).last().unwrap_or(expression)
    }

    /// The pieces of a text, with constants filled in.
    pub fn parts(&self, expression: &'a Expression<'a>) -> Vec<Part<'a>> {
        let (mut pending, mut parts, mut steps) = (vec![Part::Computed(expression)], Vec::new(), 0);
        while let Some(part) = pending.pop() {
            steps += 1;
            let (Part::Computed(expression), ..MAX_STEPS) = (part, steps) else {
                parts.push(part);
                continue;
            };
            match self.value(expression) {
                Expression::StringLiteral(text) => parts.push(Part::Text(text.value.as_str())),
                Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                    pending.extend([&sum.right, &sum.left].map(Part::Computed));
                }
                Expression::TemplateLiteral(template) => {
                    for (at, text) in template.quasis.iter().enumerate().rev() {
                        pending.extend(template.expressions.get(at).map(Part::Computed));
                        pending.extend(text.value.cooked.map(|it| Part::Text(it.as_str())));
                    }
                }
                other => parts.push(Part::Computed(other)),
            }
        }
        parts
    }

    /// The text of an expression, with [`UNKNOWN_PART`] for each part that is computed.
    pub fn text(&self, expression: &'a Expression<'a>) -> String {
        self.parts(expression).into_iter().fold(String::new(), |mut text, part| {
            match part {
                Part::Text(known) => text.push_str(known),
                Part::Computed(_) => text.push(UNKNOWN_PART),
            }
            text
        })
    }

    /// The import behind a name: a declaration, or `const … = await import(…)`.
    pub fn imported(&self, name: &'a IdentifierReference<'a>) -> Option<Imported> {
        let binding = self.binding(name).filter(|it| !it.is_reassigned)?;
        let name = match binding.declaration {
            AstKind::ImportSpecifier(it) => Some(it.imported.name().to_string()),
            AstKind::ImportDefaultSpecifier(_) => Some("default".to_owned()),
            AstKind::ImportNamespaceSpecifier(_) => None,
            AstKind::VariableDeclarator(declarator) => {
                let Some(Expression::AwaitExpression(awaited)) = &declarator.init else {
                    return None;
                };
                let Expression::ImportExpression(import) = &awaited.argument else { return None };
                let around = self.tree.ancestors(AstKind::BindingIdentifier(binding.identifier));
                let name = match around.take(3).collect::<Vec<_>>()[..] {
                    [AstKind::VariableDeclarator(_), ..] => None,
                    [AstKind::BindingProperty(it), _, AstKind::VariableDeclarator(_)] => {
                        Some(it.key.static_name()?.into_owned())
                    }
                    _ => return None,
                };
                return Some(Imported { url: self.text(&import.source), name });
            }
            _ => return None,
        };
        let AstKind::ImportDeclaration(import) = self.tree.parent(binding.declaration)? else {
            return None;
        };
        Some(Imported { url: import.source.value.to_string(), name })
    }
}
