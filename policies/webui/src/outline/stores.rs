//! Which expressions stand for an Alpine store.

use std::collections::{BTreeMap, BTreeSet};

use javascript::ast::{CallExpression, Expression, ObjectPropertyKind};
use javascript::{AstKind, GetSpan, Span, UNKNOWN_PART};

use crate::code::{Code, argument};

/// Stands among names for one that is computed, so that any name may be there.
pub const ANY: &str = "*";

/// How many objects deep a spread is followed.
const MAX_SPREADS: usize = 3;

/// The stores that one piece of code creates.
pub(super) struct Stores<'c, 'a> {
    code: &'c Code<'a>,
    /// Each one's object and name, by where that object stands.
    created: BTreeMap<Span, (&'a Expression<'a>, String)>,
}

impl<'c, 'a> Stores<'c, 'a> {
    pub fn new(code: &'c Code<'a>) -> Self {
        let created = code.script.calls().filter_map(|call| {
            let object = code.script.value(argument(call, 1)?);
            Some((object.span(), (object, named_by(code, call)?)))
        });
        Self { code, created: created.collect() }
    }

    /// Each with its members.
    pub fn created(&self) -> impl Iterator<Item = (&str, BTreeSet<String>)> {
        self.created.values().map(|(object, name)| (name.as_str(), keys(self.code, object)))
    }

    /// The name of the store that a node stands for.
    pub fn of(&self, node: AstKind<'a>) -> Option<String> {
        let script = &self.code.script;
        match node {
            AstKind::CallExpression(call) => named_by(self.code, call),
            AstKind::ThisExpression(_) => {
                let mut around = script.tree.ancestors(node);
                around.find(|it| matches!(it, AstKind::Function(_) | AstKind::ClassBody(_)))?;
                let (AstKind::ObjectProperty(_), object) = (around.next()?, around.next()?) else {
                    return None;
                };
                self.of(object)
            }
            AstKind::IdentifierReference(name) => {
                self.declared(script.binding(name).filter(|it| !it.is_reassigned)?.declaration)
            }
            AstKind::ObjectExpression(it) => Some(self.created.get(&it.span)?.1.clone()),
            _ => None,
        }
    }

    /// The name of the store that a declaration gives to its variable.
    pub fn declared(&self, declaration: AstKind<'a>) -> Option<String> {
        let AstKind::VariableDeclarator(declarator) = declaration else { return None };
        let value = declarator.init.as_ref().filter(|_| declarator.id.is_binding_identifier())?;
        match self.code.script.value(value) {
            Expression::Identifier(_) => None,
            value => self.of(AstKind::from_expression(value)),
        }
    }
}

/// The store that a call creates or gets.
fn named_by<'a>(code: &Code<'a>, call: &'a CallExpression<'a>) -> Option<String> {
    let is_about_store = match call.callee_name() {
        Some("createStore") => true,
        _ if code.alpine_method(call) == Some("store") => true,
        _ => matches!(code.shared_callee(call).as_deref(), Some("createStore" | "getStore")),
    };
    let name = code.script.text(argument(call, 0).filter(|_| is_about_store)?);
    Some(if name.contains(UNKNOWN_PART) { ANY.to_owned() } else { name })
}

/// The keys of an object. They hold [`ANY`] unless all of them show.
pub(super) fn keys<'a>(code: &Code<'a>, object: &'a Expression<'a>) -> BTreeSet<String> {
    let (mut keys, mut pending, mut seen) = (BTreeSet::new(), vec![(object, 0)], BTreeSet::new());
    while let Some((object, depth)) = pending.pop() {
        let (Expression::ObjectExpression(object), ..=MAX_SPREADS) =
            (code.script.value(object), depth)
        else {
            keys.insert(ANY.to_owned());
            continue;
        };
        if !seen.insert(object.span) {
            continue;
        }
        for property in &object.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(it) => pending.push((&it.argument, depth + 1)),
                ObjectPropertyKind::ObjectProperty(it) => {
                    let key = it.key.static_name().filter(|key| key != "__proto__");
                    keys.insert(key.as_deref().unwrap_or(ANY).to_owned());
                }
            }
        }
    }
    keys
}
