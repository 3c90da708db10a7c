//! The URLs that a web file loads and calls.

use std::collections::BTreeSet;
use std::ops::Range;

use javascript::ast::{CallExpression, Expression, ImportExpression, StringLiteral};
use javascript::{AstKind, GetSpan, Part, UNKNOWN_PART};

use crate::code::{Code, argument};
use crate::markup::Tag;

/// How a URL is used, which decides what it is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// By an `import` or `export` declaration.
    Import,
    /// By a call of `import`.
    LateImport,
    /// By a `script` element that is no module.
    ClassicScript,
    /// As a module, a style sheet or a frame of a page.
    Asset,
    /// As a picture, a sound or a film.
    Media,
    Component,
    Modal,
    /// By A0's own functions, which put `/api/` in front.
    Api,
    Fetch,
}

pub(crate) struct Reference {
    /// It may hold [`UNKNOWN_PART`].
    pub url: String,
    pub usage: Usage,
    pub span: Range<usize>,
    /// The names that it imports.
    pub names: Vec<(String, Range<usize>)>,
    /// The function that gets the URL, if that is not imported.
    pub global: Option<String>,
    /// Whether the code goes on when it fails.
    pub is_caught: bool,
}

#[derive(Default)]
pub(crate) struct References {
    pub all: Vec<Reference>,
    /// Each name of a script or a page in any of the file's texts. One that is computed is only
    /// its extension, such as `.js`.
    pub file_names: BTreeSet<String>,
}

impl References {
    pub(super) fn read_tag(&mut self, tag: &Tag) {
        tag.attributes.iter().for_each(|attribute| self.text(&attribute.value));
        let (attribute, usage) = match tag.name.as_str() {
            "script" if !tag.is_javascript() => return,
            "script" if !tag.is_module() => ("src", Usage::ClassicScript),
            "script" | "iframe" => ("src", Usage::Asset),
            "img" | "source" | "audio" | "video" => ("src", Usage::Media),
            "link" if tag.value("rel").eq_ignore_ascii_case("stylesheet") => ("href", Usage::Asset),
            "x-component" => ("path", Usage::Component),
            _ => return,
        };
        if let Some(url) = tag.get(attribute) {
            let reference = self.add(url.value.trim().to_owned(), usage, url.span.clone());
            reference.is_caught = tag.get("onerror").is_some();
        }
    }

    pub(super) fn read<'a>(&mut self, code: &Code<'a>) {
        for node in code.script.tree.nodes() {
            match node {
                AstKind::ImportDeclaration(it) => self.import(code, &it.source),
                AstKind::ExportFromDeclaration(it) => {
                    self.import(code, &it.source);
                    it.specifiers
                        .iter()
                        .for_each(|it| self.name(code, &it.local.name(), &it.local));
                }
                AstKind::ExportAllDeclaration(it) => self.import(code, &it.source),
                AstKind::ImportSpecifier(it) => self.name(code, &it.imported.name(), &it.imported),
                AstKind::ImportDefaultSpecifier(it) => self.name(code, "default", it),
                AstKind::ImportExpression(it) => {
                    let url = code.script.text(&it.source);
                    self.file_names.extend(url.ends_with(UNKNOWN_PART).then(|| ".js".to_owned()));
                    let reference = self.add(url, Usage::LateImport, code.span(&it.source));
                    reference.is_caught = is_caught(code, node) || is_fallback(code, it);
                }
                AstKind::CallExpression(call) => self.call(code, call),
                AstKind::StringLiteral(text) => self.text(&text.value),
                AstKind::TemplateElement(text) => self.text(&text.value.raw),
                _ => {}
            }
        }
    }

    fn add(&mut self, url: String, usage: Usage, span: Range<usize>) -> &mut Reference {
        let names = Vec::new();
        self.all.push_mut(Reference { url, usage, span, names, global: None, is_caught: false })
    }

    fn import(&mut self, code: &Code, source: &StringLiteral) {
        self.add(source.value.to_string(), Usage::Import, code.span(source));
    }

    /// Adds a name to the import that it stands in.
    fn name(&mut self, code: &Code, name: &str, node: &impl GetSpan) {
        if let Some(import) = self.all.last_mut() {
            import.names.push((name.to_owned(), code.span(node)));
        }
    }

    fn call<'a>(&mut self, code: &Code<'a>, call: &'a CallExpression<'a>) {
        let Some((callee, url)) = code.shared_callee(call).zip(argument(call, 0)) else { return };
        let usage = match callee.as_str() {
            "openModal" | "ensureModalOpen" | "toggleModal" => Usage::Modal,
            "callJsonApi" | "fetchApi" | "sendJsonData" => Usage::Api,
            "fetch" => Usage::Fetch,
            _ => return,
        };
        let is_imported = (call.callee.get_identifier_reference())
            .is_some_and(|it| code.script.binding(it).is_some());
        let own = (code.script.text(url), url);
        for (text, url) in from_callers(code, call, url).into_iter().flatten().chain([own]) {
            let reference = self.add(text, usage, code.span(url));
            reference.global = (!is_imported).then(|| callee.clone());
            reference.is_caught = is_caught(code, AstKind::CallExpression(call));
        }
    }

    fn text(&mut self, text: &str) {
        if text.contains(".js") || text.contains(".mjs") || text.contains("htm") {
            let words = text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
            let is_file = |word: &&str| {
                [".js", ".mjs", ".html", ".htm", ".xhtml"].iter().any(|it| word.ends_with(it))
            };
            self.file_names.extend(words.filter(is_file).map(str::to_owned));
        }
    }
}

/// Whether a `catch` block or a call of `catch` gets the failure of a promise.
fn is_caught<'a>(code: &Code<'a>, node: AstKind<'a>) -> bool {
    let tree = &code.script.tree;
    let mut chain = tree.ancestors(node).take_while(|it| it.span().start == node.span().start);
    tree.is_caught(node)
        || chain.any(
            |it| matches!(it, AstKind::CallExpression(call) if call.callee_name() == Some("catch")),
        )
}

/// Whether an import stands in a `catch` block, after an attempt at something else.
fn is_fallback<'a>(code: &Code<'a>, import: &'a ImportExpression<'a>) -> bool {
    let script = &code.script;
    script.tree.ancestors(AstKind::ImportExpression(import)).any(|node| {
        matches!(node, AstKind::TryStatement(it) if !script.source(&*it.block).contains(script.source(import)))
    })
}

/// When a URL holds a parameter of the function around `call`: the URL for each caller of that
/// function, with the argument that fills it in.
fn from_callers<'a>(
    code: &Code<'a>,
    call: &'a CallExpression<'a>,
    url: &'a Expression<'a>,
) -> Option<Vec<(String, &'a Expression<'a>)>> {
    let (script, tree) = (&code.script, &code.script.tree);
    let computed = script.parts(url).into_iter().find_map(|part| match part {
        Part::Computed(expression) => Some(expression),
        Part::Text(_) => None,
    });
    let binding = script.binding(computed?.get_identifier_reference()?)?;
    let (AstKind::FormalParameter(parameter), Some(list @ AstKind::FormalParameters(parameters))) =
        (binding.declaration, tree.parent(binding.declaration))
    else {
        return None;
    };
    let function = tree.parent(list)?;
    let is_conditional = tree.is_conditional(AstKind::CallExpression(call));
    if is_conditional || binding.is_reassigned || !parameter.pattern.is_binding_identifier() {
        return None;
    }
    let at = parameters.items.iter().position(|it| it.span == parameter.span)?;
    let owner = tree.parent(function)?;
    let is_function = |callee: &'a Expression<'a>| match (callee, owner) {
        (Expression::Identifier(name), _) => script.binding(name).is_some_and(|it| {
            !it.is_reassigned
                && [function.node_id(), owner.node_id()].contains(&it.declaration.node_id())
        }),
        (Expression::StaticMemberExpression(member), AstKind::ObjectProperty(method)) => {
            matches!(member.object, Expression::ThisExpression(_))
                && method.key.is_specific_static_name(&member.property.name)
                && tree.parent(owner).is_some_and(|it| it.span().contains_inclusive(member.span))
        }
        _ => false,
    };
    let (pattern, callers) =
        (script.text(url), script.calls().filter(|it| is_function(&it.callee)));
    let arguments = callers.filter_map(|caller| argument(caller, at));
    Some(arguments.map(|it| (pattern.replacen(UNKNOWN_PART, &script.text(it), 1), it)).collect())
}
