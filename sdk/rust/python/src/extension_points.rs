//! How code calls extension points and hooks. A0 and plugins do it in the same way.

use crate::{Call, Module, ScopeKind};

/// It goes on with `sync` or `async`.
const CALLER: &str = "call_extensions_";

/// A place where extensions are called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point {
    /// Its folder below `extensions/python/`.
    pub name: String,
    pub is_async: bool,
}

impl<'a> Module<'a> {
    /// The points that it calls by name, and those around its `@extensible` functions. The
    /// latter start with its `__name__`, of which `names` gives each possible one.
    pub fn extension_points(&self, names: &[&str]) -> Vec<Point> {
        let mut points: Vec<_> =
            self.calls.iter().filter_map(|call| self.called_point(call)).collect();
        for (id, scope) in self.scopes.iter().enumerate() {
            let ScopeKind::Function(function) = scope.kind else { continue };
            let mut decorators = function.decorator_list.iter();
            if !decorators.any(|it| self.original_name(&it.expression, id) == "extensible") {
                continue;
            }
            let qualified = self.qualified_name(id).join("/");
            for module in names {
                points.extend(["start", "end"].map(|side| Point {
                    name: format!("_functions/{}/{qualified}/{side}", module.replace('.', "/")),
                    is_async: function.is_async,
                }));
            }
        }
        points
    }

    /// The point that a call names, if it runs extensions.
    pub fn called_point(&self, call: &Call<'a>) -> Option<Point> {
        let (caller, point) = match &*call.node.arguments.args {
            _ if call.name.starts_with(CALLER) => (call.name, call.argument("extension_point", 0)?),
            // The function may be handed to a task, with its arguments after it.
            [function, point, ..] => (self.original_name(function, call.site.scope), point),
            _ => return None,
        };
        let is_async = caller.strip_prefix(CALLER)? == "async";
        Some(Point { name: self.constant(point, call.site.scope)?, is_async })
    }

    /// The functions that it calls in the `hooks.py` of whichever plugin it is given.
    pub fn hooks(&self) -> impl Iterator<Item = String> {
        self.calls.iter().filter_map(|call| self.called_hook(call))
    }

    /// The one of those that a call names.
    pub fn called_hook(&self, call: &Call<'a>) -> Option<String> {
        let constant = |expr| self.constant(expr, call.site.scope);
        let plugin = call.argument("plugin_name", 0).filter(|_| call.name == "call_plugin_hook")?;
        constant(call.argument("hook_name", 1)?).filter(|_| constant(plugin).is_none())
    }
}
