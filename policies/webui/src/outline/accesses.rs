//! Chains of names such as `$store.notes.items.length`, and what is done with each part.

use std::ops::Range;

use javascript::ast::{IdentifierReference, UnaryOperator};
use javascript::{AstKind, GetSpan};

use super::stores::{ANY, Stores};
use crate::code::{Code, Role};

/// Methods that add nothing to their first argument.
const HARMLESS: [&str; 5] = ["apply", "bind", "call", "log", "stringify"];

pub(crate) struct Access {
    pub root: Root,
    /// There is at least one.
    pub steps: Vec<Step>,
    /// The name of the directive that holds it. It is empty in a script.
    pub directive: String,
    pub is_caught: bool,
    /// Whether a script runs it only under some condition.
    pub is_conditional: bool,
    /// The name of the method that holds it.
    pub method: Option<String>,
}

/// What has the first step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    /// Alpine's stores.
    Stores,
    /// The global object, or the scope of an Alpine expression.
    Scope,
    /// The module at this URL.
    Module(String),
}

pub(crate) struct Step {
    pub name: String,
    pub span: Range<usize>,
    pub usage: Use,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    /// It stands under `typeof`.
    Probed,
    /// It is a condition, or has `?.` after it.
    Tested,
    Read,
    /// It is the whole value of a directive, which does nothing without it.
    Bound,
    /// It is handed to code that may add members to it.
    Passed,
    /// One of its members is used.
    Opened,
    Called,
    Assigned,
    /// A field shows and sets it, with `x-model`.
    Edited,
}

impl Use {
    /// Whether the code throws if the value is `undefined`.
    pub fn throws(self) -> bool {
        matches!(self, Self::Opened | Self::Called)
    }

    /// Whether the code expects that the value may be missing.
    pub fn is_guard(self) -> bool {
        matches!(self, Self::Probed | Self::Tested)
    }
}

/// `is_gate` says that the whole page depends on this code's value.
pub(super) fn read<'a>(code: &Code<'a>, stores: &Stores<'_, 'a>, is_gate: bool) -> Vec<Access> {
    let reader = Reader { code, whole: code.expression().map(AstKind::from_expression), is_gate };
    let access = |node: AstKind<'a>| {
        let (root, first) = match (stores.of(node), node) {
            (_, AstKind::ObjectExpression(_)) => return None,
            (_, AstKind::CallExpression(call)) if call.arguments.len() > 1 => return None,
            (Some(store), _) => (Root::Stores, Some(store)),
            (_, AstKind::IdentifierReference(name)) => reader.root(name)?,
            (_, AstKind::StaticMemberExpression(it)) if it.property.name == "$store" => {
                (Root::Stores, None)
            }
            _ => return None,
        };
        let steps = Some(reader.steps(node, first)).filter(|steps| !steps.is_empty())?;
        let (directive, tree) = (code.directive().to_owned(), &code.script.tree);
        let is_conditional = directive.is_empty() && tree.is_conditional(node);
        let method = tree.ancestors(node).find_map(|it| match it {
            AstKind::ObjectProperty(it) if it.value.is_function() => it.key.static_name(),
            _ => None,
        });
        let (is_caught, method) = (tree.is_caught(node), method.map(Into::into));
        Some(Access { root, steps, directive, is_caught, is_conditional, method })
    };
    code.script.tree.nodes().filter_map(access).collect()
}

struct Reader<'c, 'a> {
    code: &'c Code<'a>,
    /// The value of the directive.
    whole: Option<AstKind<'a>>,
    is_gate: bool,
}

impl<'a> Reader<'_, 'a> {
    /// Where a name leads, and the first step from there.
    fn root(&self, name: &'a IdentifierReference<'a>) -> Option<(Root, Option<String>)> {
        let script = &self.code.script;
        match (script.binding(name), self.code.role) {
            (Some(_), _) => script.imported(name).map(|it| (Root::Module(it.url), it.name)),
            // A handler also sees the members of its element, its form and the document.
            (None, Role::Handler) => None,
            _ if name.name == "$store" => Some((Root::Stores, None)),
            _ => Some((Root::Scope, Some(name.to_string()))),
        }
    }

    fn steps(&self, mut node: AstKind<'a>, first: Option<String>) -> Vec<Step> {
        let (mut steps, mut named) = (Vec::new(), first.map(|name| (name, node.span())));
        while let Some(parent) = self.code.script.tree.parent(node) {
            if !matches!(parent, AstKind::ChainExpression(_)) {
                if let Some((name, span)) = named.take() {
                    let usage = self.usage(node, parent);
                    steps.push(Step { name, span: self.code.span(&span), usage });
                }
                let member = parent.as_member_expression_kind();
                let Some(member) = member.filter(|it| it.object().span() == node.span()) else {
                    break;
                };
                let (span, name) = member.static_property_info().unwrap_or((parent.span(), ANY));
                named = Some((name.to_owned(), span));
            }
            node = parent;
        }
        steps
    }

    fn usage(&self, node: AstKind<'a>, parent: AstKind<'a>) -> Use {
        let is = |other: &dyn GetSpan| other.span() == node.span();
        let unless_optional = |optional, usage| if optional { Use::Tested } else { usage };
        if let Some(member) = parent.as_member_expression_kind().filter(|it| is(it.object())) {
            return unless_optional(member.optional(), Use::Opened);
        }
        if self.code.script.tree.is_assigned(node) {
            let is_model = self.code.directive() == "model";
            return if is_model { Use::Edited } else { Use::Assigned };
        }
        if self.whole.is_some_and(|whole| is(&whole)) {
            return match self.code.directive() {
                "if" if self.is_gate => Use::Bound,
                "if" | "show" => Use::Tested,
                "for" | "html" | "on" | "text" => Use::Bound,
                "data" => Use::Passed,
                _ => Use::Read,
            };
        }
        match parent {
            AstKind::CallExpression(call) if is(&call.callee) => {
                unless_optional(call.optional, Use::Called)
            }
            AstKind::CallExpression(call) => {
                let is_harmless = call.callee_name().is_some_and(|it| HARMLESS.contains(&it));
                let is_created = call.arguments.get(1).is_some_and(|it| is(it))
                    && matches!(call.callee_name(), Some("createStore" | "store"));
                if is_harmless || is_created { Use::Read } else { Use::Passed }
            }
            AstKind::NewExpression(it) if is(&it.callee) => Use::Called,
            AstKind::NewExpression(_) | AstKind::SpreadElement(_) => Use::Passed,
            AstKind::UnaryExpression(it) if it.operator == UnaryOperator::Typeof => Use::Probed,
            AstKind::BinaryExpression(it) if it.operator.is_equality() => Use::Tested,
            AstKind::ConditionalExpression(it) if is(&it.test) => Use::Tested,
            AstKind::UnaryExpression(_)
            | AstKind::LogicalExpression(_)
            | AstKind::IfStatement(_)
            | AstKind::WhileStatement(_) => Use::Tested,
            _ => Use::Read,
        }
    }
}
