//! Reads JavaScript.

use std::ops::Range;

use a0kit_sdk::nesting::{self, Language};
use a0kit_sdk::{Finding, Place};
use oxc_allocator::Allocator;
use oxc_ast::ast::{
    CallExpression, ExportAllDeclaration, ExportFromDeclaration, Expression, ImportDeclaration,
    ImportExpression, StringLiteral, TemplateLiteral,
};
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType, Span};

use crate::markup;
use crate::outline::{Outline, Reference, Usage};

impl Outline {
    /// Reads a script that starts at `offset` in the file.
    pub(crate) fn script(&mut self, text: &str, offset: usize) {
        if let Some(mut finding) = nesting::guard(&self.path, text, Language::JavaScript) {
            if let Place::Span(span) = &mut finding.place {
                *span = span.start + offset..span.end + offset;
            }
            self.fault.get_or_insert(finding);
            return;
        }
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, text, SourceType::unambiguous()).parse();
        if parsed.panicked
            && let Some(error) = parsed.diagnostics.iter().next()
        {
            let at = error.labels.iter().next().map_or(0, |label| label.offset() as usize);
            let at = offset + text.floor_char_boundary(at);
            let message = format!("the browser cannot run this script: {}", error.message);
            let finding = Finding::new(message).span(&self.path, at..at).help("fix its syntax");
            self.fault.get_or_insert(finding);
        }
        Reader { outline: self, offset }.visit_program(&parsed.program);
    }
}

struct Reader<'o> {
    outline: &'o mut Outline,
    offset: usize,
}

impl Reader<'_> {
    fn place(&self, span: Span) -> Range<usize> {
        self.offset + span.start as usize..self.offset + span.end as usize
    }

    fn static_import(&mut self, source: &StringLiteral) {
        let (url, span) = (source.value.to_string(), self.place(source.span));
        self.outline.references.push(Reference {
            url,
            usage: Usage::Import,
            span,
            is_static: true,
        });
    }

    fn later(&mut self, source: &Expression, usage: Usage) {
        let span = self.place(source.span());
        let reference = literal(source).map(|url| Reference { url, usage, span, is_static: false });
        self.outline.references.extend(reference);
    }

    /// Scripts build some surfaces from text.
    fn text(&mut self, text: &str) {
        if text.contains("<x-extension") {
            self.outline.surfaces.extend(markup::tags(text).iter().filter_map(|tag| tag.surface()));
        }
    }
}

fn literal(expression: &Expression) -> Option<String> {
    match expression {
        Expression::StringLiteral(literal) => Some(literal.value.to_string()),
        Expression::TemplateLiteral(template) if template.expressions.is_empty() => {
            Some(template.quasis.first()?.value.raw.to_string())
        }
        _ => None,
    }
}

impl<'a> VisitJs<'a> for Reader<'_> {
    fn visit_import_declaration(&mut self, import: &ImportDeclaration<'a>) {
        self.static_import(&import.source);
    }

    fn visit_export_from_declaration(&mut self, export: &ExportFromDeclaration<'a>) {
        self.static_import(&export.source);
    }

    fn visit_export_all_declaration(&mut self, export: &ExportAllDeclaration<'a>) {
        self.static_import(&export.source);
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        self.later(&import.source, Usage::Import);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if let Some(first) = call.arguments.first().and_then(|it| it.as_expression()) {
            match call.callee_name() {
                Some("callJsExtensions") => self.outline.script_points.extend(literal(first)),
                Some("openModal") if literal(first).is_some_and(|url| url.contains(".html")) => {
                    self.later(first, Usage::Component);
                }
                _ => {}
            }
        }
        walk_js::walk_call_expression(self, call);
    }

    fn visit_string_literal(&mut self, literal: &StringLiteral<'a>) {
        self.text(&literal.value);
    }

    fn visit_template_literal(&mut self, template: &TemplateLiteral<'a>) {
        template.quasis.iter().for_each(|part| self.text(&part.value.raw));
        walk_js::walk_template_literal(self, template);
    }
}
