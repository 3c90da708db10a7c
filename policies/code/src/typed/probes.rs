//! What a file asks at run time before it relies on it.

use python::ast::Expr;
use python::{FxHashMap, FxHashSet, Module, ScopeId, Site, join, span};

#[derive(Default)]
pub struct Probes {
    /// Whether it may have a branch for each of several releases of A0.
    pub tells_releases_apart: bool,
    pub tells_pythons_apart: bool,
    /// The names that it reads under `except NameError`, or looks for in `locals()` and the like.
    pub variables: FxHashSet<String>,
    /// The attributes that it tests with `hasattr`.
    pub tested: FxHashSet<String>,
    /// The attributes that each scope fetches with `getattr`.
    fetched: FxHashSet<(ScopeId, String)>,
    /// The objects that each scope gives to either, with the offset of the first call.
    objects: FxHashMap<(ScopeId, String), usize>,
}

impl Probes {
    pub(super) fn new(module: &Module) -> Self {
        let mut probes = Self {
            tells_releases_apart: module.imports.iter().any(|import| import.site.guard.is_some())
                || module
                    .reads
                    .iter()
                    .any(|name| name.contains("version") || name.contains("VERSION")),
            tells_pythons_apart: module.attributes.iter().any(|(it, _)| {
                Module::dotted(&it.value).is_some_and(|(root, _)| root == "sys")
                    && it.attr.contains("version")
            }),
            ..Self::default()
        };
        for node in module.nodes.iter().filter(|node| node.site.guard.is_some()) {
            if let Expr::Name(name) = node.expr
                && module.handler(node.site, &["NameError"]).is_some()
            {
                probes.variables.insert(name.id.to_string());
            }
        }
        if module
            .calls
            .iter()
            .any(|call| matches!(call.name, "dir" | "globals" | "locals" | "vars"))
        {
            probes.variables.extend(module.strings.iter().map(|(text, _)| (*text).to_owned()));
        }
        for call in &module.calls {
            let scope = call.site.scope;
            probes.tells_releases_apart |= matches!(call.name, "hasattr" | "signature");
            let ("hasattr" | "getattr", [object, name, ..]) =
                (call.name, &call.node.arguments.args[..])
            else {
                continue;
            };
            let name = module.text(name, scope);
            if call.name == "hasattr" {
                probes.tested.insert(name);
            } else {
                probes.fetched.insert((scope, name));
            }
            if let Some(object) = dotted(object) {
                probes.objects.entry((scope, object)).or_insert(span(call.node).start);
            }
        }
        probes
    }

    pub fn fetches(&self, module: &Module, site: Site, attribute: &str) -> bool {
        module
            .enclosing(site.scope)
            .any(|scope| self.fetched.contains(&(scope, attribute.to_owned())))
    }

    /// Whether what the code has asked about `object` may keep it from getting here.
    pub fn may_skip(&self, module: &Module, site: Site, object: &Expr) -> bool {
        let Some(name) = dotted(object) else { return false };
        module.enclosing(site.scope).any(|scope| {
            self.objects.get(&(scope, name.clone())).is_some_and(|&asked| {
                let returns = &module.scopes[scope].returns;
                let next = returns.partition_point(|value| span(*value).end <= asked);
                site.conditional
                    || returns.get(next).is_some_and(|it| span(*it).end < span(object).start)
            })
        })
    }
}

fn dotted(expr: &Expr) -> Option<String> {
    Module::dotted(expr).map(|(root, rest)| join(root, &rest))
}
