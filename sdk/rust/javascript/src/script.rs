//! One text, parsed and indexed.

use a0kit_sdk::nesting::{self, Language};
use a0kit_sdk::{Finding, Place};
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, IdentifierReference, Program};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

use crate::bindings::Bindings;
use crate::{Binding, Tree};

/// A syntax tree with its index. Parentheses are no nodes of it.
pub struct Script<'a> {
    pub program: &'a Program<'a>,
    pub tree: Tree<'a>,
    bindings: Bindings<'a>,
}

/// Why a text was not parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// A byte of the text.
    pub offset: usize,
    pub message: String,
    /// Whether only a0kit's own limit on nesting stands in the way.
    pub is_too_deep: bool,
}

impl Fault {
    /// The finding, when the text is the whole file at `path`.
    pub fn finding(&self, path: &str) -> Finding {
        let finding = Finding::new(format!("this does not parse: {}", self.message));
        let finding = finding.span(path, self.offset..self.offset);
        match self.is_too_deep {
            true => finding.help("break it into parts").lower("a browser may run it all the same"),
            false => finding.help("fix its syntax"),
        }
    }
}

impl<'a> Script<'a> {
    /// Fails with the first thing that would stop a browser from running any of the text.
    pub fn parse(allocator: &'a Allocator, text: &'a str, kind: SourceType) -> Result<Self, Fault> {
        if let Some(Finding { place: Place::Span(span), .. }) =
            nesting::guard("", text, Language::JavaScript)
        {
            let message = "it is nested too deeply".to_owned();
            return Err(Fault { offset: span.start, message, is_too_deep: true });
        }
        let fault = |offset: u32, message: String| Fault {
            offset: text.floor_char_boundary(offset as usize),
            message,
            is_too_deep: false,
        };
        let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
        let parsed = Parser::new(allocator, text, kind).with_options(options).parse();
        if let Some(error) = parsed.diagnostics.errors().next() {
            // An earlier label shows where the bracket was opened.
            let offset = error.labels.iter().map(|label| label.offset()).max().unwrap_or(0);
            return Err(fault(offset, error.message.to_string()));
        }
        let program = &*allocator.alloc(parsed.program);
        let tree = Tree::new(program);
        let bindings = Bindings::new(&tree, program.source_type.is_module());
        let script = Self { program, tree, bindings };
        // oxc's parser leaves these errors to a later pass.
        match script.early_error(kind).filter(|_| !kind.is_typescript()) {
            Some((offset, message)) => Err(fault(offset, message)),
            None => Ok(script),
        }
    }

    fn early_error(&self, kind: SourceType) -> Option<(u32, String)> {
        if let Some(again) = self.bindings.clash {
            return Some((again.span.start, format!("`{}` is declared twice", again.name)));
        }
        self.tree.nodes().find_map(|node| {
            let message = match (node, self.tree.parent(node)?) {
                _ if node.is_module_declaration() && kind.is_script() => {
                    "only a script with `type=\"module\"` may import or export".to_owned()
                }
                (_, AstKind::Program(_)) => return None,
                _ if node.is_module_declaration() => {
                    "`import` and `export` must stand at the top level".to_owned()
                }
                (AstKind::IdentifierReference(name), AstKind::ExportSpecifier(_))
                    if self.binding(name).is_none() =>
                {
                    format!("`{name}` is exported and never declared")
                }
                _ => return None,
            };
            Some((node.span().start, message))
        })
    }

    /// What a name stands for. A global has no binding.
    pub fn binding(&self, name: &'a IdentifierReference<'a>) -> Option<&Binding<'a>> {
        self.bindings.of(&self.tree, name)
    }

    /// What the script declares at its top level, in no order.
    pub fn top_level(&self) -> impl Iterator<Item = &Binding<'a>> {
        self.bindings.all().filter(|binding| binding.is_top_level)
    }

    pub fn calls(&self) -> impl Iterator<Item = &'a CallExpression<'a>> {
        self.tree.nodes().filter_map(|node| match node {
            AstKind::CallExpression(call) => Some(call),
            _ => None,
        })
    }

    /// How a node is written.
    pub fn source(&self, node: &impl GetSpan) -> &'a str {
        node.span().source_text(self.program.source_text)
    }
}
