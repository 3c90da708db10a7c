//! One piece of JavaScript in a web file.

use std::ops::Range;

use javascript::ast::{CallExpression, Expression};
use javascript::{AstKind, GetSpan, Script};

use crate::alpine::{Directive, RESULT};
use crate::markup::Tag;

/// The names of the global object.
pub(crate) const WINDOW: [&str; 5] = ["globalThis", "parent", "self", "top", "window"];

pub(crate) struct Code<'a> {
    pub script: Script<'a>,
    pub role: Role<'a>,
    pub position: Position<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    /// A file, or the text of a `script` element.
    Script,
    /// An attribute such as `onclick`.
    Handler,
    Directive(&'a Tag, Directive<'a>),
}

/// Where parsed text stands in its file.
pub(crate) struct Position<'a> {
    pub file: &'a str,
    pub span: Range<usize>,
    /// The length of what the parsed text has before that.
    pub lead: usize,
}

impl Position<'_> {
    /// After a character reference such as `&amp;` it is a few bytes early.
    pub fn offset(&self, parsed: usize) -> usize {
        let offset = self.span.start + parsed.saturating_sub(self.lead);
        self.file.floor_char_boundary(offset.min(self.span.end))
    }
}

impl<'a> Code<'a> {
    /// Where a node stands in the file.
    pub fn span(&self, node: &impl GetSpan) -> Range<usize> {
        let span = node.span();
        self.position.offset(span.start as usize)..self.position.offset(span.end as usize)
    }

    /// The name of its directive, or nothing.
    pub fn directive(&self) -> &'a str {
        if let Role::Directive(_, directive) = self.role { directive.name } else { "" }
    }

    /// The expression that gives a directive its value.
    pub fn expression(&self) -> Option<&'a Expression<'a>> {
        let Role::Directive(..) = self.role else { return None };
        self.script.tree.nodes().find_map(|node| match node {
            AstKind::AssignmentExpression(it) if it.left.get_identifier_name() == Some(RESULT) => {
                Some(&it.right)
            }
            _ => None,
        })
    }

    pub fn is_window(&self, expression: &'a Expression<'a>) -> bool {
        matches!(expression, Expression::Identifier(it)
            if WINDOW.contains(&it.name.as_str()) && self.script.binding(it).is_none())
    }

    /// The name of what is called, if that is a global or comes from one of A0's own modules.
    pub fn shared_callee(&self, call: &'a CallExpression<'a>) -> Option<String> {
        let from_a0 = |expression: &'a Expression<'a>| {
            let imported = self.script.imported(expression.get_identifier_reference()?)?;
            let path = imported.url.trim_start_matches(['.', '/']);
            (imported.url.starts_with('/') && !path.contains("plugins/")
                || imported.url.starts_with("../") && path.starts_with("js/"))
            .then_some(imported.name)
        };
        match self.script.value(&call.callee) {
            Expression::Identifier(it) if self.script.binding(it).is_none() => Some(it.to_string()),
            callee @ Expression::Identifier(_) => from_a0(callee)?,
            callee => {
                let member = callee.as_member_expression()?;
                let is_shared =
                    self.is_window(member.object()) || from_a0(member.object()) == Some(None);
                member.static_property_name().filter(|_| is_shared).map(str::to_owned)
            }
        }
    }

    /// The method of Alpine that is called, such as `store`.
    pub fn alpine_method(&self, call: &'a CallExpression<'a>) -> Option<&'a str> {
        let member = call.callee.get_member_expr()?;
        member
            .static_property_name()
            .filter(|_| self.script.source(member.object()).ends_with("Alpine"))
    }
}

pub(crate) fn argument<'a>(call: &'a CallExpression<'a>, at: usize) -> Option<&'a Expression<'a>> {
    call.arguments.get(at)?.as_expression()
}
