//! Where the text comes from that a page puts into its HTML.
//!
//! Every variable, member, parameter and function result is a named slot. Members and top-level
//! names are told apart by their name alone, which carries text from one file to another.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use javascript::ast::{
    BinaryOperator, CallExpression, ChainElement, Expression, IdentifierReference, LogicalOperator,
    SimpleAssignmentTarget,
};
use javascript::{AstKind, Binding, GetSpan};

use crate::alpine;
use crate::code::{Code, Role, argument};
use crate::site::Site;

/// Parts of the name of a function that makes text safe.
const SANITISERS: [&str; 6] = ["clean", "encode", "esc", "purify", "safe", "saniti"];
/// Ends of the name of a member that is a number, or is meant to be HTML.
const HARMLESS: [&str; 12] = [
    "count",
    "fixed",
    "html",
    "id",
    "index",
    "indexof",
    "length",
    "port",
    "size",
    "svg",
    "total",
    "timestring",
];
/// Methods that hand each item or the result to a function.
const CALLING_BACK: [&str; 4] = ["flatMap", "forEach", "map", "then"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// What the text is, in words.
    Untrusted(&'static str),
    Slot(String),
}

pub(super) struct Sink {
    pub file: usize,
    pub span: Range<usize>,
    pub name: &'static str,
    origins: Vec<Origin>,
}

#[derive(Default)]
pub(super) struct Flows {
    slots: BTreeMap<String, Vec<Origin>>,
    sinks: Vec<Sink>,
}

impl Flows {
    pub fn read(&mut self, site: &Site, file: usize, code: &Code) {
        let mut reader = Reader { flows: self, site, file, code };
        reader.directive();
        code.script.tree.nodes().for_each(|node| reader.node(node));
    }

    /// Each with the untrusted text that reaches it.
    pub fn unsafe_sinks(&self) -> impl Iterator<Item = (&Sink, &'static str)> {
        self.sinks.iter().filter_map(|sink| {
            let (mut pending, mut seen): (Vec<_>, _) =
                (sink.origins.iter().collect(), BTreeSet::new());
            loop {
                match pending.pop()? {
                    Origin::Untrusted(source) => return Some((sink, *source)),
                    Origin::Slot(slot) if seen.insert(slot) => {
                        pending.extend(self.slots.get(slot).into_iter().flatten());
                    }
                    Origin::Slot(_) => {}
                }
            }
        })
    }
}

struct Reader<'r, 'a> {
    flows: &'r mut Flows,
    site: &'r Site,
    file: usize,
    code: &'r Code<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn directive(&mut self) {
        let (Role::Directive(tag, directive), Some(value)) =
            (self.code.role, self.code.expression())
        else {
            return;
        };
        match (directive.name, alpine::loop_names(tag.value("x-for")).next()) {
            ("html", _) => self.sink("x-html", value),
            ("for", Some(item)) => self.fill(format!(".{item}"), value),
            _ => {}
        }
    }

    fn node(&mut self, node: AstKind<'a>) {
        let tree = &self.code.script.tree;
        match node {
            AstKind::VariableDeclarator(it) => {
                let list = || match tree.ancestors(node).nth(1)? {
                    AstKind::ForOfStatement(each) => Some(&each.right),
                    _ => None,
                };
                let Some(value) = it.init.as_ref().or_else(list) else { return };
                let names = it.id.get_binding_identifiers().into_iter();
                for name in
                    names.filter(|name| it.id.is_binding_identifier() || !is_harmless(&name.name))
                {
                    self.fill(self.declared(node, &name.name, name), value);
                }
            }
            AstKind::AssignmentExpression(it) => {
                let member = it.left.as_member_expression();
                match (
                    member.and_then(|it| it.static_property_name()),
                    it.left.as_simple_assignment_target(),
                ) {
                    (Some("innerHTML"), _) => self.sink("innerHTML", &it.right),
                    (Some("outerHTML"), _) => self.sink("outerHTML", &it.right),
                    (Some(name), _) if member.is_some_and(|it| self.is_shared(it.object())) => {
                        self.fill(format!(".{name}"), &it.right);
                    }
                    (_, Some(SimpleAssignmentTarget::AssignmentTargetIdentifier(name))) => {
                        self.fill(self.slot(name), &it.right);
                    }
                    _ => {}
                }
            }
            AstKind::ReturnStatement(it) => {
                let function = tree.ancestors(node).find(|it| it.is_function_like());
                function
                    .zip(it.argument.as_ref())
                    .into_iter()
                    .for_each(|(function, value)| self.returns(function, value));
            }
            AstKind::ArrowFunctionExpression(it) => {
                it.get_expression().into_iter().for_each(|value| self.returns(node, value));
            }
            AstKind::CallExpression(call) => self.call(call),
            _ => {}
        }
    }

    fn returns(&mut self, function: AstKind<'a>, value: &'a Expression<'a>) {
        if !escapes(self.code.script.source(&function)) {
            self.fill(self.function(function), value);
        }
    }

    fn call(&mut self, call: &'a CallExpression<'a>) {
        let receiver = call.callee.get_member_expr().map(|it| it.object());
        match (call.callee_name().unwrap_or_default(), receiver, argument(call, 0)) {
            ("insertAdjacentHTML", ..) => {
                argument(call, 1).into_iter().for_each(|it| self.sink("insertAdjacentHTML", it))
            }
            (name, Some(receiver), Some(callback))
                if CALLING_BACK.contains(&name) && callback.is_function() =>
            {
                self.fill(self.function(AstKind::from_expression(callback)) + "#0", receiver);
            }
            ("push" | "unshift", Some(list), Some(item)) => {
                self.slots_of(list).into_iter().for_each(|slot| self.fill(slot, item));
            }
            (_, receiver, _) if receiver.is_none_or(|it| self.is_shared(it)) => {
                for slot in self.slots_of(&call.callee) {
                    for (at, value) in
                        call.arguments.iter().filter_map(|it| it.as_expression()).enumerate()
                    {
                        self.fill(format!("{slot}#{at}"), value);
                    }
                }
            }
            _ => {}
        }
    }

    fn sink(&mut self, name: &'static str, value: &'a Expression<'a>) {
        let sink = Sink {
            file: self.file,
            span: self.code.span(value),
            name,
            origins: self.origins(value),
        };
        self.flows.sinks.push(sink);
    }

    fn fill(&mut self, slot: String, value: &'a Expression<'a>) {
        let origins = self.origins(value);
        self.flows.slots.entry(slot).or_default().extend(origins);
    }

    fn slots_of(&self, expression: &'a Expression<'a>) -> Vec<String> {
        let slot = |origin| if let Origin::Slot(slot) = origin { Some(slot) } else { None };
        self.origins(expression).into_iter().filter_map(slot).collect()
    }

    fn origins(&self, expression: &'a Expression<'a>) -> Vec<Origin> {
        let (mut pending, mut origins) = (vec![AstKind::from_expression(expression)], Vec::new());
        while let Some(node) = pending.pop() {
            let parts = match node {
                AstKind::IdentifierReference(name) => {
                    origins.push(Origin::Slot(self.slot(name)));
                    continue;
                }
                AstKind::TemplateLiteral(it) => it.expressions.iter().collect(),
                AstKind::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
                    vec![&it.left, &it.right]
                }
                AstKind::LogicalExpression(it) if it.operator == LogicalOperator::And => {
                    vec![&it.right]
                }
                AstKind::LogicalExpression(it) => vec![&it.left, &it.right],
                AstKind::ConditionalExpression(it) => vec![&it.consequent, &it.alternate],
                AstKind::AwaitExpression(it) => vec![&it.argument],
                AstKind::ArrayExpression(it) => {
                    it.elements.iter().filter_map(|it| it.as_expression()).collect()
                }
                AstKind::ChainExpression(it) => match &it.expression {
                    ChainElement::CallExpression(call) => self.result(call, &mut origins),
                    ChainElement::StaticMemberExpression(it) => {
                        self.member(&it.object, &it.property.name, &mut origins)
                    }
                    other => Vec::from_iter(other.member_expression().map(|it| it.object())),
                },
                AstKind::CallExpression(call) => self.result(call, &mut origins),
                AstKind::ComputedMemberExpression(it) => vec![&it.object],
                AstKind::StaticMemberExpression(it) => {
                    self.member(&it.object, &it.property.name, &mut origins)
                }
                _ => continue,
            };
            pending.extend(parts.into_iter().map(AstKind::from_expression));
        }
        origins
    }

    /// Adds the origins that a member has by itself, and gives the expressions that it has more from.
    fn member(
        &self,
        object: &'a Expression<'a>,
        name: &str,
        origins: &mut Vec<Origin>,
    ) -> Vec<&'a Expression<'a>> {
        let written = self.code.script.source(object);
        let store =
            written.rsplit_once("$store.").map(|(_, name)| name).filter(|it| !it.contains('.'));
        match store {
            Some(store) if !self.site.defines(|it| it.stores.contains_key(store)) => {
                origins.extend(
                    (!is_harmless(name))
                        .then_some(Origin::Untrusted("text from one of A0's stores")),
                );
            }
            _ if written.ends_with("location") && matches!(name, "hash" | "search") => {
                origins.push(Origin::Untrusted("the page's address"));
            }
            _ if self.is_shared(object) => origins.push(Origin::Slot(format!(".{name}"))),
            _ if !is_harmless(name) => return vec![object],
            _ => {}
        }
        Vec::new()
    }

    /// The same for what a call returns.
    fn result(
        &self,
        call: &'a CallExpression<'a>,
        origins: &mut Vec<Origin>,
    ) -> Vec<&'a Expression<'a>> {
        let (script, name) = (&self.code.script, call.callee_name().unwrap_or_default());
        let (callee, first) = (script.source(&call.callee).to_lowercase(), argument(call, 0));
        let arguments = call.arguments.iter().filter_map(|it| it.as_expression());
        let lower = name.to_lowercase();
        match name {
            _ if SANITISERS.iter().any(|it| lower.contains(it)) && !lower.contains("desc") => {}
            "replace" | "replaceAll" if escapes(script.source(call)) => {}
            "marked" | "parse" | "parseInline" if callee.contains("marked") => {
                let is_fixed = first.is_some_and(|it| script.value(it).is_string_literal());
                origins.extend(
                    (!is_fixed).then_some(Origin::Untrusted("what `marked` makes of a text")),
                );
            }
            "callJsonApi" | "sendJsonData" | "json" => {
                origins.push(Origin::Untrusted("an answer of the API"))
            }
            "String" | "decodeURIComponent" | "stringify" | "parse" => {
                return arguments.take(1).collect();
            }
            _ if let Some(callback) =
                first.filter(|it| it.is_function() && CALLING_BACK.contains(&name)) =>
            {
                origins.push(Origin::Slot(self.function(AstKind::from_expression(callback))));
            }
            // A function that is given by name may be one that escapes.
            _ if CALLING_BACK.contains(&name) => {}
            _ => return vec![&call.callee],
        }
        Vec::new()
    }

    /// Whether the members of an object are slots: `this`, `window`, a store or a module.
    fn is_shared(&self, object: &'a Expression<'a>) -> bool {
        let (script, value) = (&self.code.script, self.code.script.value(object));
        match value {
            Expression::ThisExpression(_) => true,
            Expression::Identifier(name) => {
                self.code.is_window(value) || script.imported(name).is_some()
            }
            Expression::CallExpression(call) => {
                matches!(call.callee_name(), Some("createStore" | "store"))
            }
            _ => value
                .get_member_expr()
                .is_some_and(|it| script.source(it.object()).ends_with("$store")),
        }
    }

    fn slot(&self, name: &'a IdentifierReference<'a>) -> String {
        match self.code.script.binding(name) {
            Some(Binding { declaration, identifier, .. }) => {
                self.declared(*declaration, &name.name, *identifier)
            }
            None => format!(".{name}"),
        }
    }

    fn declared(&self, declaration: AstKind<'a>, name: &str, identifier: &impl GetSpan) -> String {
        let tree = &self.code.script.tree;
        let mut around = tree.ancestors(declaration);
        if let (Some(AstKind::FormalParameters(list)), Some(function)) =
            (around.next(), around.next())
            && let Some(at) = list.items.iter().position(|it| it.span == declaration.span())
        {
            return format!("{}#{at}", self.function(function));
        }
        match tree.ancestors(declaration).any(|it| it.is_function_like()) {
            true => self.local(identifier),
            false => format!(".{name}"),
        }
    }

    /// The slot of what a function returns, which is that of its name.
    fn function(&self, function: AstKind<'a>) -> String {
        let named = match (function, self.code.script.tree.parent(function)) {
            (_, Some(AstKind::ObjectProperty(it))) => {
                it.key.static_name().map(|it| format!(".{it}"))
            }
            (_, Some(AstKind::MethodDefinition(it))) => {
                it.key.static_name().map(|it| format!(".{it}"))
            }
            (_, Some(AstKind::AssignmentExpression(it))) => {
                it.left.get_identifier_name().map(|it| format!(".{it}"))
            }
            (_, Some(declarator @ AstKind::VariableDeclarator(it))) => {
                it.id.get_binding_identifier().map(|id| self.declared(declarator, &id.name, id))
            }
            (AstKind::Function(it), _) => {
                it.id.as_ref().map(|id| self.declared(function, &id.name, id))
            }
            _ => None,
        };
        named.unwrap_or_else(|| self.local(&function))
    }

    fn local(&self, node: &impl GetSpan) -> String {
        format!("{}:{}", self.file, self.code.span(node).start)
    }
}

fn is_harmless(member: &str) -> bool {
    let member = member.to_lowercase();
    HARMLESS.iter().any(|end| member.ends_with(end)) && !member.ends_with("report")
}

/// Whether code replaces the brackets of HTML.
fn escapes(source: &str) -> bool {
    source.contains("&lt;") || source.contains("[&<>") || source.contains("/<[^>]")
}
