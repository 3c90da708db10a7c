//! What a web file offers to others.

use std::collections::{BTreeMap, BTreeSet};

use javascript::ast::{CallExpression, Declaration, Expression};
use javascript::{AstKind, UNKNOWN_PART};

use super::accesses::{Access, Root, Use};
use super::promises::declares_async;
use super::stores::{ANY, Stores, keys};
use crate::alpine;
use crate::code::{Code, Role, WINDOW, argument};
use crate::markup::{self, Tag};

type Names = BTreeSet<String>;

/// What a module exports under a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Export {
    Store(String),
    AsyncFunction,
    Other,
}

impl Export {
    /// How a fact writes it.
    pub fn detail(&self) -> String {
        match self {
            Self::Store(name) => format!("store {name}"),
            Self::AsyncFunction => "async".to_owned(),
            Self::Other => String::new(),
        }
    }

    pub(crate) fn of_detail(detail: &str) -> Self {
        match detail.strip_prefix("store ") {
            Some(name) => Self::Store(name.to_owned()),
            None if detail == "async" => Self::AsyncFunction,
            None => Self::Other,
        }
    }
}

/// Each set of names may hold [`ANY`].
#[derive(Default)]
pub struct Definitions {
    /// The ids of its `x-extension` elements, where HTML extensions go.
    pub surfaces: Names,
    /// The points at which it calls JavaScript extensions.
    pub script_points: Names,
    pub exports: BTreeMap<String, Export>,
    /// The stores that it creates, with their members.
    pub stores: BTreeMap<String, Names>,
    /// The members that it gives to stores later on, by store.
    pub added_members: BTreeMap<String, Names>,
    /// The names that every script and Alpine expression sees once it has run.
    pub globals: Names,
    /// The directives that it adds to Alpine and whose value is code.
    pub directives: Names,
    /// The names that its `x-data` attributes give to the expressions below them.
    pub data: Names,
    /// The variables of its `x-for` attributes, and those that its expressions assign.
    pub(crate) variables: Names,
    /// The members that it assigns, of whichever object.
    pub(crate) assigned: Names,
    /// The keys of all its objects and classes.
    pub(crate) keys: Names,
    /// What its scripts declare at their top level.
    pub(crate) declared: Names,
    /// Whether it imports or exports, which only a module may do.
    pub(crate) is_module: bool,
    /// Whether loading it does more than to declare things.
    pub(crate) has_effects: bool,
}

impl Definitions {
    pub(super) fn read_tag(&mut self, tag: &Tag) {
        self.surfaces.extend(tag.surface());
        self.variables.extend(alpine::loop_names(tag.value("x-for")).map(str::to_owned));
        // A browser makes a global of each id.
        let id = tag.value("id");
        self.globals.extend((!id.is_empty() && !id.contains('-')).then(|| id.to_owned()));
    }

    pub(super) fn read<'a>(&mut self, code: &Code<'a>, stores: &Stores<'_, 'a>) {
        for (name, members) in stores.created() {
            self.stores.entry(name.to_owned()).or_default().extend(members);
        }
        if let Some(data) = code.expression().filter(|_| code.directive() == "data") {
            self.data.extend(keys(code, returned(code, data).unwrap_or(data)));
        }
        if let Role::Script = code.role {
            self.top_level(code, stores);
        }
        for node in code.script.tree.nodes() {
            match node {
                AstKind::CallExpression(call) => self.call(code, call),
                AstKind::ObjectProperty(it) => {
                    self.keys.extend(it.key.static_name().map(Into::into))
                }
                AstKind::MethodDefinition(it) => {
                    self.keys.extend(it.key.static_name().map(Into::into))
                }
                AstKind::PropertyDefinition(it) => {
                    self.keys.extend(it.key.static_name().map(Into::into))
                }
                AstKind::StaticMemberExpression(it)
                    if code.directive() != "model" && code.script.tree.is_assigned(node) =>
                {
                    self.assigned.insert(it.property.to_string());
                }
                AstKind::StringLiteral(text) => self.text(&text.value),
                AstKind::TemplateElement(text) => self.text(&text.value.raw),
                _ => {}
            }
        }
    }

    /// Learns from what the file does with a store or with the global object.
    pub(super) fn note(&mut self, access: &Access) {
        let first = &access.steps[0];
        let added = match (first.usage, access.steps.get(1)) {
            (Use::Passed, _) => Some(ANY),
            (_, Some(member)) if member.usage == Use::Assigned => Some(member.name.as_str()),
            _ => None,
        };
        match (&access.root, added) {
            (Root::Stores, Some(added)) => {
                self.added_members.entry(first.name.clone()).or_default().insert(added.to_owned());
            }
            (Root::Scope, Some(added)) if WINDOW.contains(&first.name.as_str()) => {
                self.globals.insert(added.to_owned());
            }
            (Root::Scope, _) if first.usage == Use::Assigned => {
                let names = if access.directive.is_empty() {
                    &mut self.globals
                } else {
                    &mut self.variables
                };
                names.insert(first.name.clone());
            }
            _ => {}
        }
    }

    fn top_level<'a>(&mut self, code: &Code<'a>, stores: &Stores<'_, 'a>) {
        let script = &code.script;
        let declared: BTreeMap<_, _> =
            script.top_level().map(|it| (it.identifier.name.as_str(), it.declaration)).collect();
        self.declared.extend(declared.keys().map(|name| (*name).to_owned()));
        if !script.program.source_type.is_module() {
            self.globals.extend(declared.keys().map(|name| (*name).to_owned()));
        }
        let body = &script.program.body;
        self.is_module |= body.iter().any(|it| it.is_module_declaration());
        self.has_effects |= script.tree.nodes().any(|node| {
            matches!(
                node,
                AstKind::CallExpression(_)
                    | AstKind::NewExpression(_)
                    | AstKind::ExpressionStatement(_)
            ) && !script.tree.ancestors(node).any(|it| it.is_function_like())
        });
        let mut export = |name: &str, local: &str| {
            let export = match declared.get(local) {
                Some(&it) if declares_async(it) => Export::AsyncFunction,
                Some(&it) => stores.declared(it).map_or(Export::Other, Export::Store),
                None => Export::Other,
            };
            self.exports.insert(name.to_owned(), export);
        };
        for node in script.tree.nodes() {
            match node {
                AstKind::ExportDeclaration(it) => {
                    let names = match &it.declaration {
                        Declaration::VariableDeclaration(variables) => {
                            (variables.declarations.iter())
                                .flat_map(|it| it.id.get_binding_identifiers())
                                .collect()
                        }
                        other => Vec::from_iter(other.id()),
                    };
                    names.iter().for_each(|it| export(&it.name, &it.name));
                }
                AstKind::ExportSpecifier(it) => export(&it.exported.name(), &it.local.name()),
                AstKind::ExportDefaultDeclaration(_) => export("default", ""),
                AstKind::ExportAllDeclaration(it) => {
                    export(it.exported.as_ref().map_or(ANY, |it| it.name().as_str()), "");
                }
                _ => {}
            }
        }
    }

    fn call<'a>(&mut self, code: &Code<'a>, call: &'a CallExpression<'a>) {
        let names = match (call.callee_name(), code.alpine_method(call)) {
            (Some("callJsExtensions"), _) => &mut self.script_points,
            (_, Some("data" | "bind")) => &mut self.globals,
            // The others take a selector.
            (_, Some("directive"))
                if code.script.source(call).contains("evaluateLater(expression)") =>
            {
                &mut self.directives
            }
            _ => return,
        };
        let name = argument(call, 0).map(|it| code.script.text(it));
        names.extend(name.filter(|it| !it.contains(UNKNOWN_PART)));
    }

    /// Scripts build some surfaces from text.
    fn text(&mut self, text: &str) {
        if text.contains("<x-extension") {
            self.surfaces.extend(markup::tags(text).iter().filter_map(Tag::surface));
        }
    }
}

/// The only thing that a function returns which is called where it stands.
fn returned<'a>(code: &Code<'a>, expression: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
    let Expression::CallExpression(call) = expression else { return None };
    let (tree, function) = (&code.script.tree, AstKind::from_expression(&call.callee));
    let mut returns = tree.nodes().filter_map(|node| match node {
        AstKind::ReturnStatement(it) => {
            let owner = tree.ancestors(node).find(|it| it.is_function_like())?;
            it.argument.as_ref().filter(|_| owner.node_id() == function.node_id())
        }
        _ => None,
    });
    returns.next().filter(|_| returns.next().is_none())
}
