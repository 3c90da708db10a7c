//! Members that are read from what a call returns, with no `await` in between.

use std::ops::Range;

use javascript::ast::{BindingPattern, CallExpression, Expression};
use javascript::{AstKind, Imported};

use crate::code::Code;

const PROMISE_MEMBERS: [&str; 4] = ["catch", "constructor", "finally", "then"];

pub(crate) struct ResultUse {
    pub callee: Callee,
    /// How the callee is written.
    pub function: String,
    pub member: String,
    /// Where the call stands.
    pub span: Range<usize>,
}

pub(crate) enum Callee {
    /// It is sure to return a promise.
    Async,
    Imported(Imported),
    Global(String),
}

pub(super) fn read<'a>(code: &Code<'a>) -> Vec<ResultUse> {
    let script = &code.script;
    let (mut uses, mut extended) = (Vec::new(), Vec::new());
    for node in script.tree.nodes() {
        let (object, member) = match node {
            AstKind::StaticMemberExpression(it) => (&it.object, Some(it.property.to_string())),
            AstKind::VariableDeclarator(it) => match (&it.id, &it.init) {
                (BindingPattern::ObjectPattern(pattern), Some(value)) => {
                    let first = pattern.properties.first().and_then(|it| it.key.static_name());
                    (value, first.map(Into::into))
                }
                _ => continue,
            },
            _ => continue,
        };
        let Expression::CallExpression(call) = script.value(object) else { continue };
        if script.tree.is_assigned(node) {
            extended.push(code.span(&**call));
        } else if let Some(member) = member.filter(|it| !PROMISE_MEMBERS.contains(&it.as_str()))
            && let Some(callee) = callee(code, call)
        {
            let function = script.source(&call.callee).to_owned();
            uses.push(ResultUse { callee, function, member, span: code.span(&**call) });
        }
    }
    // A promise may be given members of its own, such as `cancel`.
    uses.retain(|it| !extended.contains(&it.span));
    uses
}

fn callee<'a>(code: &Code<'a>, call: &'a CallExpression<'a>) -> Option<Callee> {
    let script = &code.script;
    if let Expression::Identifier(name) = &call.callee {
        return match script.binding(name) {
            None => Some(Callee::Global(name.to_string())),
            Some(it) if !it.is_reassigned && declares_async(it.declaration) => Some(Callee::Async),
            Some(_) => script.imported(name).map(Callee::Imported),
        };
    }
    let member = call.callee.as_member_expression()?;
    let name = member.static_property_name()?;
    match script.value(member.object()) {
        object if code.is_window(object) => Some(Callee::Global(name.to_owned())),
        Expression::Identifier(module) => {
            let module = script.imported(module).filter(|it| it.name.is_none())?;
            Some(Callee::Imported(Imported { name: Some(name.to_owned()), ..module }))
        }
        this @ Expression::ThisExpression(_) => {
            let mut around = script.tree.ancestors(AstKind::from_expression(this));
            around.find(|it| matches!(it, AstKind::Function(_) | AstKind::ClassBody(_)))?;
            let (AstKind::ObjectProperty(_), AstKind::ObjectExpression(object)) =
                (around.next()?, around.next()?)
            else {
                return None;
            };
            let mut methods = object.properties.iter().filter_map(|it| it.as_property());
            let method = methods.rfind(|it| it.key.is_specific_static_name(name))?;
            is_async(&method.value).then_some(Callee::Async)
        }
        Expression::AwaitExpression(awaited) if matches!(name, "json" | "text") => {
            let Expression::CallExpression(request) = &awaited.argument else { return None };
            matches!(&*code.shared_callee(request)?, "fetch" | "fetchApi").then_some(Callee::Async)
        }
        _ => None,
    }
}

pub(super) fn declares_async(declaration: AstKind) -> bool {
    match declaration {
        AstKind::Function(it) => it.r#async && !it.generator,
        AstKind::VariableDeclarator(it) => it.init.as_ref().is_some_and(is_async),
        _ => false,
    }
}

fn is_async(value: &Expression) -> bool {
    match value {
        Expression::FunctionExpression(it) => it.r#async && !it.generator,
        Expression::ArrowFunctionExpression(it) => it.r#async,
        _ => false,
    }
}
