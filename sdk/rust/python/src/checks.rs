//! Tells the parser's second pass where the walk stands, so that it finds what Python refuses
//! to compile although it parses: `await` in a plain function, `return` outside one, and the like.

use ruff_python_ast::PythonVersion;
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxContext, SemanticSyntaxError,
};
use ruff_text_size::TextRange;

use crate::index::Indexer;
use crate::{Binding, Scope, ScopeKind};

impl Indexer<'_, '_> {
    fn current(&self) -> &Scope<'_> {
        &self.module.scopes[self.site.scope]
    }

    fn kinds(&self) -> impl Iterator<Item = ScopeKind<'_>> {
        self.module.enclosing(self.site.scope).map(|scope| self.module.scopes[scope].kind)
    }

    /// The innermost scope that is not a comprehension.
    fn body(&self) -> ScopeKind<'_> {
        let mut kinds = self.kinds();
        kinds
            .find(|kind| !matches!(kind, ScopeKind::Comprehension { .. }))
            .unwrap_or(ScopeKind::Module)
    }
}

impl SemanticSyntaxContext for Indexer<'_, '_> {
    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        self.error.get_or_init(|| error);
    }

    fn python_version(&self) -> PythonVersion {
        self.version
    }

    fn source(&self) -> &str {
        self.text
    }

    fn global(&self, name: &str) -> Option<TextRange> {
        self.current().globals.iter().find(|(global, _)| *global == name).map(|(_, range)| *range)
    }

    fn is_bound_parameter(&self, name: &str) -> bool {
        let bindings = self.current().bindings.get(name);
        matches!(bindings.and_then(|all| all.first()), Some(Binding::Parameter(_)))
    }

    fn in_async_context(&self) -> bool {
        matches!(self.body(), ScopeKind::Function(function) if function.is_async)
    }

    fn in_await_allowed_context(&self) -> bool {
        self.in_generator_context()
            || matches!(self.body(), ScopeKind::Function(_) | ScopeKind::Lambda)
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope()
    }

    fn in_module_scope(&self) -> bool {
        matches!(self.current().kind, ScopeKind::Module)
    }

    fn in_function_scope(&self) -> bool {
        matches!(self.current().kind, ScopeKind::Function(_) | ScopeKind::Lambda)
    }

    fn in_generator_context(&self) -> bool {
        self.kinds().any(|kind| matches!(kind, ScopeKind::Comprehension { lazy: true }))
    }

    fn in_class_body_comprehension(&self) -> bool {
        matches!(self.current().kind, ScopeKind::Comprehension { .. })
            && matches!(self.body(), ScopeKind::Class(_))
    }

    fn in_loop_context(&self) -> bool {
        self.in_loop
    }

    /// The binding may come further down than the walk has got.
    fn has_nonlocal_binding(&self, _name: &str) -> bool {
        self.kinds()
            .skip(1)
            .any(|kind| matches!(kind, ScopeKind::Function(_) | ScopeKind::Class(_)))
    }

    // The rest matters only to notebooks, stubs, and versions of Python that A0 has never used.

    fn future_annotations_or_stub(&self) -> bool {
        false
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }

    fn in_sync_comprehension(&self) -> bool {
        false
    }

    fn in_notebook(&self) -> bool {
        false
    }
}
