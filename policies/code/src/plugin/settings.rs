//! The plugin's settings: their defaults, and where its Python reads them.

use std::cell::Cell;
use std::rc::Rc;

use a0kit_sdk::{Outcome, Repo, skip};
use python::ast::{Expr, ExprCall, Operator};
use python::{Binding, Module, ScopeKind};
use syntax::yaml::{self, Document};

use super::{Body, Definition, Lookup, Plugin};

pub const DEFAULTS: &str = "default_config.yaml";

const GETTERS: [&str; 2] =
    ["helpers.plugins.get_default_plugin_config", "helpers.plugins.get_plugin_config"];

/// How many expressions are looked at to tell whether one is the settings.
const MAX_STEPS: usize = 64;

/// The keys that lead to a mapping inside the settings. It is empty for the settings themselves.
pub type KeyPath<'p> = Vec<&'p str>;

/// The defaults, if the plugin has any. `config/invalid` says why they do not parse.
pub fn defaults(repo: &Repo) -> Outcome<Option<Rc<Document>>> {
    let path = repo.plugin_path(DEFAULTS)?;
    let document = repo.exists(&path).then(|| yaml::load(repo, &path)).transpose();
    document.or_else(|_| skip("`default_config.yaml` does not parse"))
}

impl Plugin {
    /// Each function of the running code, if the plugin asks A0 for its settings at all.
    pub fn possible_readers(&self) -> impl Iterator<Item = (Definition<'_>, Body<'_>)> {
        let mut calls = self.code().flat_map(|(_, module)| &module.calls);
        let asks = calls.any(|call| call.name.ends_with("_plugin_config"));
        self.code().filter(move |_| asks).flat_map(|(file, module)| {
            module.scopes.iter().enumerate().filter_map(move |(scope, it)| match it.kind {
                ScopeKind::Function(it) => Some((Definition { file, module, scope }, Body::of(it))),
                _ => None,
            })
        })
    }

    /// Which part of the plugin's own settings an expression is, if it can be nothing else.
    pub fn settings_path<'p>(
        &'p self,
        within: Definition<'p>,
        expr: &'p Expr,
    ) -> Option<KeyPath<'p>> {
        Search { plugin: self, steps: Cell::new(0) }.path(within, expr)
    }
}

struct Search<'p> {
    plugin: &'p Plugin,
    steps: Cell<usize>,
}

impl<'p> Search<'p> {
    fn path(&self, within: Definition<'p>, expr: &'p Expr) -> Option<KeyPath<'p>> {
        if self.steps.replace(self.steps.get() + 1) > MAX_STEPS {
            return None;
        }
        if let Some(Lookup { owner, key, .. }) = Lookup::of(expr) {
            let fallback = expr.as_call_expr().and_then(|call| call.arguments.args.get(1));
            let outer = self.path(within, owner).filter(|_| fallback.is_none_or(is_empty))?;
            return Some([outer, vec![key]].concat());
        }
        let here = |all: Vec<&'p Expr>| self.common(all.into_iter().map(|it| (within, it)));
        match expr {
            Expr::BoolOp(either) => here(either.values.iter().collect()),
            Expr::If(choice) => here(vec![&choice.body, &choice.orelse]),
            Expr::BinOp(both) if both.op == Operator::BitOr => here(vec![&both.left, &both.right]),
            Expr::Dict(merged) if merged.items.iter().all(|item| item.key.is_none()) => {
                here(merged.items.iter().map(|item| &item.value).collect())
            }
            Expr::Name(name) => {
                let bindings = within.module.lookup(&name.id, within.scope);
                let is_assigned = bindings.iter().all(|it| matches!(it, Binding::Value(..)));
                self.assigned(within, expr).filter(|_| is_assigned)
            }
            Expr::Attribute(_) => self.assigned(within, expr),
            Expr::Await(awaited) => self.path(within, &awaited.value),
            Expr::Call(call) => self.call(within, call),
            _ => None,
        }
    }

    fn assigned(&self, within: Definition<'p>, expr: &Expr) -> Option<KeyPath<'p>> {
        let values = within.module.assigned(expr, within.scope).into_iter();
        self.common(values.map(|(value, scope)| (Definition { scope, ..within }, value)))
    }

    fn call(&self, within: Definition<'p>, call: &'p ExprCall) -> Option<KeyPath<'p>> {
        let Definition { module, scope, .. } = within;
        if module.qualify(&call.func, scope).is_some_and(|name| GETTERS.contains(&name.as_str())) {
            let asked =
                self.constant(within, call.arguments.find_argument_value("plugin_name", 0)?);
            return (asked.is_some() && asked == self.plugin.name).then(Vec::new);
        }
        match (&*call.func, &*call.arguments.args) {
            (Expr::Name(name), [only]) if name.id == "dict" && call.arguments.len() == 1 => {
                self.path(within, only)
            }
            (Expr::Attribute(method), []) if &method.attr == "copy" => {
                self.path(within, &method.value)
            }
            _ => {
                let callee = self.plugin.callee(within, &call.func)?;
                callee.function().filter(|it| it.decorator_list.len() <= 1)?;
                self.common(
                    callee.module.scopes[callee.scope].returns.iter().map(|it| (callee, *it)),
                )
            }
        }
    }

    /// The path that all values have, but for those that stand in for missing settings.
    fn common(
        &self,
        values: impl Iterator<Item = (Definition<'p>, &'p Expr)>,
    ) -> Option<KeyPath<'p>> {
        let mut paths = values.filter(|(_, it)| !is_empty(it)).map(|(at, it)| self.path(at, it));
        let first = paths.next()??;
        paths.all(|path| path.as_ref() == Some(&first)).then_some(first)
    }

    /// A string, which may be a constant of another file of the plugin.
    fn constant(&self, within: Definition<'p>, expr: &'p Expr) -> Option<String> {
        within.module.constant(expr, within.scope).or_else(|| {
            let at = within.module.imported(&expr.as_name_expr()?.id, within.scope)?;
            let resolved = &within.file.resolved[at];
            let home = self.plugin.file_of(&resolved.module)?.module()?;
            match home.lookup(&resolved.member, Module::TOP) {
                [Binding::Value(value, scope)] => home.constant(value, *scope),
                _ => None,
            }
        })
    }
}

fn is_empty(expr: &Expr) -> bool {
    expr.is_none_literal_expr() || expr.as_dict_expr().is_some_and(|dict| dict.is_empty())
}
