//! How the code around an expression uses its value.

use std::cell::OnceCell;
use std::ptr;

use python::ast::{Comprehension, Expr, Stmt};
use python::{FxHashMap, Module, Node, ScopeId, ScopeKind};

use super::code::{Code, Spot};

/// Whether a plain `for` runs over a node.
pub fn iterates(node: &Node) -> bool {
    let loops: &[Comprehension] = match (node.parent, node.statement) {
        (None, Stmt::For(each)) => return !each.is_async && ptr::eq(&*each.iter, node.expr),
        (Some(Expr::ListComp(it)), _) => &it.generators,
        (Some(Expr::SetComp(it)), _) => &it.generators,
        (Some(Expr::DictComp(it)), _) => &it.generators,
        (Some(Expr::Generator(it)), _) => &it.generators,
        _ => &[],
    };
    loops.iter().any(|it| !it.is_async && ptr::eq(&it.iter, node.expr))
}

type ByVariable<'p> = FxHashMap<(ScopeId, &'p str), Vec<&'p Node<'p>>>;

/// The places that read each variable, gathered for a file when first asked for.
pub struct Readers<'p>(Vec<OnceCell<ByVariable<'p>>>);

impl<'p> Readers<'p> {
    pub fn new(code: &Code<'p>) -> Self {
        Self(code.files.iter().map(|_| OnceCell::new()).collect())
    }

    /// None unless `name` is a variable of the function that `spot` is in.
    pub fn of(&self, spot: Spot<'p>, name: &'p str) -> Option<&[&'p Node<'p>]> {
        let (module, scope) = (spot.module, spot.place.scope);
        let is_local = matches!(module.scopes[scope].kind, ScopeKind::Function(_))
            && module.owner(name, scope) == Some(scope);
        let all = is_local.then(|| self.0[spot.place.file].get_or_init(|| gather(module)))?;
        Some(all.get(&(scope, name)).map_or(&[], Vec::as_slice))
    }
}

fn gather<'p>(module: &'p Module<'p>) -> ByVariable<'p> {
    let mut all = ByVariable::default();
    for node in &module.nodes {
        if let Expr::Name(name) = node.expr
            && name.ctx.is_load()
            && let Some(owner) = module.owner(&name.id, node.site.scope)
        {
            all.entry((owner, name.id.as_str())).or_default().push(node);
        }
    }
    all
}
