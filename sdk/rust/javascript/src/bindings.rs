//! Which declaration a name stands for.

use std::collections::hash_map::Entry;

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingIdentifier, IdentifierReference};
use oxc_syntax::node::NodeId;
use rustc_hash::FxHashMap;

use crate::Tree;

/// A declared name.
pub struct Binding<'a> {
    pub identifier: &'a BindingIdentifier<'a>,
    /// The declarator, parameter, function, class or import specifier that holds it.
    pub declaration: AstKind<'a>,
    pub is_top_level: bool,
    /// Whether it is assigned or declared a second time.
    pub is_reassigned: bool,
    /// Whether its scope may hold no other declaration of the name.
    is_exclusive: bool,
    /// A function in a block is seen outside it in old code, and clashes with nothing there.
    is_hoisted_from_block: bool,
}

#[derive(Default)]
pub(crate) struct Bindings<'a> {
    /// By the node that is their scope.
    by_scope: FxHashMap<(NodeId, &'a str), Binding<'a>>,
    /// The first name that is declared twice where that is a syntax error.
    pub clash: Option<&'a BindingIdentifier<'a>>,
}

impl<'a> Bindings<'a> {
    pub fn new(tree: &Tree<'a>, is_module: bool) -> Self {
        let mut bindings = Self::default();
        for node in tree.nodes() {
            if let AstKind::BindingIdentifier(identifier) = node {
                bindings.declare(tree, identifier, is_module);
            }
        }
        for node in tree.nodes() {
            if let AstKind::IdentifierReference(reference) = node
                && tree.is_assigned(node)
                && let Some(key) = bindings.key(tree, reference)
            {
                bindings.by_scope.entry(key).and_modify(|it| it.is_reassigned = true);
            }
        }
        bindings
    }

    pub fn of(&self, tree: &Tree<'a>, name: &'a IdentifierReference<'a>) -> Option<&Binding<'a>> {
        self.by_scope.get(&self.key(tree, name)?)
    }

    pub fn all(&self) -> impl Iterator<Item = &Binding<'a>> {
        self.by_scope.values()
    }

    fn key(&self, tree: &Tree<'a>, name: &'a IdentifierReference<'a>) -> Option<(NodeId, &'a str)> {
        let scopes = tree.ancestors(AstKind::IdentifierReference(name));
        scopes
            .map(|it| (it.node_id(), name.name.as_str()))
            .find(|it| self.by_scope.contains_key(it))
    }

    fn declare(
        &mut self,
        tree: &Tree<'a>,
        identifier: &'a BindingIdentifier<'a>,
        is_module: bool,
    ) -> Option<()> {
        let declaration = tree.ancestors(AstKind::BindingIdentifier(identifier)).find(declares)?;
        let around = |is_scope: fn(&AstKind) -> bool| tree.ancestors(declaration).find(is_scope);
        let is_var = matches!(tree.parent(declaration), Some(AstKind::VariableDeclaration(it)) if it.kind.is_var());
        let mut is_hoisted_from_block = false;
        let (scope, is_exclusive) = match declaration {
            AstKind::Function(function) if function.is_expression() => (declaration, false),
            AstKind::Class(class) if class.is_expression() => (declaration, false),
            AstKind::Function(function) => {
                let scope = around(is_body)?;
                is_hoisted_from_block = around(is_block)?.node_id() != scope.node_id();
                let is_top_level = matches!(scope, AstKind::Program(_));
                (scope, is_module && is_top_level && function.body.is_some())
            }
            AstKind::FormalParameter(_) | AstKind::FormalParameterRest(_) => {
                (around(|it| it.is_function_like())?, false)
            }
            AstKind::CatchParameter(_) => (tree.parent(declaration)?, false),
            _ if is_var => (around(is_body)?, false),
            _ => (around(is_block)?, true),
        };
        let new = Binding {
            identifier,
            declaration,
            is_top_level: matches!(scope, AstKind::Program(_)),
            is_reassigned: false,
            is_exclusive,
            is_hoisted_from_block,
        };
        match self.by_scope.entry((scope.node_id(), identifier.name.as_str())) {
            Entry::Vacant(place) => drop(place.insert(new)),
            Entry::Occupied(mut place) => {
                let old = place.get_mut();
                old.is_reassigned = true;
                if (old.is_exclusive || new.is_exclusive)
                    && !(old.is_hoisted_from_block || new.is_hoisted_from_block)
                {
                    self.clash.get_or_insert(identifier);
                }
            }
        }
        Some(())
    }
}

fn declares(node: &AstKind) -> bool {
    matches!(
        node,
        AstKind::VariableDeclarator(_)
            | AstKind::FormalParameter(_)
            | AstKind::FormalParameterRest(_)
            | AstKind::CatchParameter(_)
            | AstKind::Function(_)
            | AstKind::Class(_)
            | AstKind::ImportSpecifier(_)
            | AstKind::ImportDefaultSpecifier(_)
            | AstKind::ImportNamespaceSpecifier(_)
    )
}

/// The scope of a `var`.
fn is_body(node: &AstKind) -> bool {
    matches!(node, AstKind::Program(_) | AstKind::FunctionBody(_) | AstKind::StaticBlock(_))
}

/// The scope of a `let`.
fn is_block(node: &AstKind) -> bool {
    is_body(node)
        || matches!(
            node,
            AstKind::BlockStatement(_)
                | AstKind::ForStatement(_)
                | AstKind::ForInStatement(_)
                | AstKind::ForOfStatement(_)
                | AstKind::SwitchStatement(_)
        )
}
