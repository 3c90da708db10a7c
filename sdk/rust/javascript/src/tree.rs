//! The nodes of a program, each with its parent.

use std::iter::successors;

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::VisitJs;
use oxc_span::GetSpan;
use oxc_syntax::node::NodeId;

/// Every node of a program but TypeScript's types.
#[derive(Default)]
pub struct Tree<'a> {
    /// A node's id is its index here.
    nodes: Vec<(AstKind<'a>, Option<AstKind<'a>>)>,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(program: &'a Program<'a>) -> Self {
        let mut walk = Walk::default();
        walk.visit_program(program);
        walk.tree
    }

    /// Each parent comes before its children.
    pub fn nodes(&self) -> impl Iterator<Item = AstKind<'a>> {
        self.nodes.iter().map(|(node, _)| *node)
    }

    pub fn parent(&self, node: AstKind<'a>) -> Option<AstKind<'a>> {
        self.nodes.get(node.node_id().index())?.1
    }

    /// The parent, its parent, and so on up to the program.
    pub fn ancestors(&self, node: AstKind<'a>) -> impl Iterator<Item = AstKind<'a>> {
        successors(self.parent(node), |node| self.parent(*node))
    }

    /// Whether a name or a member is the target of an assignment.
    pub fn is_assigned(&self, node: AstKind<'a>) -> bool {
        self.parent(node).is_some_and(|parent| match node {
            AstKind::IdentifierReference(_) => {
                node.ident_reference_is_assigned_to_in_parent(&parent)
            }
            _ => node
                .as_member_expression_kind()
                .is_some_and(|it| it.is_assigned_to_in_parent(&parent)),
        })
    }

    /// Whether the node stands in a branch, so that its function may run without it.
    pub fn is_conditional(&self, node: AstKind<'a>) -> bool {
        let mut around = self.ancestors(node).take_while(|it| !it.is_function_like());
        around.any(|it| match it {
            AstKind::IfStatement(it) => !it.test.span().contains_inclusive(node.span()),
            AstKind::ConditionalExpression(it) => !it.test.span().contains_inclusive(node.span()),
            AstKind::LogicalExpression(it) => it.right.span().contains_inclusive(node.span()),
            _ => matches!(it, AstKind::SwitchCase(_)),
        })
    }

    /// Whether a `catch` in the same function gets what the node throws.
    pub fn is_caught(&self, node: AstKind<'a>) -> bool {
        let mut around = self.ancestors(node).take_while(|it| !it.is_function_like());
        around.any(|it| match self.parent(it) {
            Some(AstKind::TryStatement(guard)) => {
                guard.handler.is_some() && guard.block.node_id() == it.node_id()
            }
            _ => false,
        })
    }
}

#[derive(Default)]
struct Walk<'a> {
    tree: Tree<'a>,
    open: Vec<AstKind<'a>>,
}

impl<'a> VisitJs<'a> for Walk<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        node.set_node_id(NodeId::new(self.tree.nodes.len()));
        self.tree.nodes.push((node, self.open.last().copied()));
        self.open.push(node);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.open.pop();
    }
}
