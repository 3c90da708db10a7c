//! `python/undefined-name`

use a0kit_sdk::{Outcome, Repo, Rule};
use python::ast::{Expr, ExprName, Stmt};
use python::{Binding, FxHashSet, Module, ScopeKind, Symbol, join};

use crate::plugin::{Plugin, Target};
use crate::typed::{Code, Failure, Findings, Spot, Subject};

pub const RULE: Rule = Rule {
    id: "python/undefined-name",
    summary: "A name is used that nothing defines or imports",
    explanation: "\
The line raises `NameError` when it runs. That also happens to a name that is imported only under \
`if TYPE_CHECKING`, and to a variable that is read before its first assignment. A function that \
assigns to a name has a variable of its own, unless it declares the name `global`.

A file is not checked if it makes names with `globals()` or `exec`, or imports `*` from a module \
that is neither A0's nor the plugin's.",
    bad: &[("hooks.py", "def install():\n    print(time.time())\n")],
    good: &[("hooks.py", "import time\n\ndef install():\n    print(time.time())\n")],
    check,
    ..Rule::STATIC
};

enum Fault {
    Undefined,
    OnlyForTyping,
    /// The function has a variable of that name, which has no value yet.
    NotYetLocal,
    NotYetGlobal,
}

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let (code, mut findings) = (&Code::new(repo, &plugin), Findings::default());
    let injected = injected(code);
    let modules = || code.files.iter().map(|(_, module)| module);
    let postpones: Vec<_> = modules()
        .map(|it| it.imports.iter().any(|it| it.target() == "__future__.annotations"))
        .collect();
    let makes_names: Vec<_> = modules().map(|it| it.makes_names()).collect();
    for spot in code.spots_and_annotations() {
        let Some(name) = read(spot).filter(|_| is_evaluated(spot, postpones[spot.place.file]))
        else {
            continue;
        };
        let (id, Some(fault)) = (name.id.as_str(), fault(&plugin, spot, name)) else { continue };
        let is_global = !matches!(fault, Fault::NotYetLocal);
        if is_global && (makes_names[spot.place.file] || injected.contains(id)) {
            continue;
        }
        findings.add(spot, id.to_owned(), || {
            if code.probes(spot).variables.contains(id)
                || is_global && may_be_imported(code, &plugin, spot, id)
            {
                return None;
            }
            let finding = spot.judge(code, failure(code, &plugin, spot, id, &fault))?;
            let site = spot.node.site;
            if site.scope == Module::TOP
                && !site.conditional
                && site.guard.or(site.fallback_of).is_none()
            {
                spot.file.exclude_all_releases(repo, &finding);
            }
            Some(finding)
        });
    }
    findings.report(repo);
    Ok(())
}

/// The name that a spot reads, as `a += 1` does too.
fn read<'p>(spot: Spot<'p>) -> Option<&'p ExprName> {
    let is_update = spot.node.parent.is_none() && spot.node.statement.is_aug_assign_stmt();
    let name = spot.node.expr.as_name_expr().filter(|it| it.ctx.is_load() || is_update);
    name.filter(|it| !Symbol::is_implicit(&it.id))
}

fn is_evaluated(spot: Spot, postpones_annotations: bool) -> bool {
    let in_function = matches!(spot.module.scopes[spot.place.scope].kind, ScopeKind::Function(_));
    match spot.node.statement {
        Stmt::TypeAlias(_) => false,
        _ if !spot.node.site.annotation => true,
        statement => !(postpones_annotations || in_function && statement.is_ann_assign_stmt()),
    }
}

fn fault(plugin: &Plugin, spot: Spot, name: &ExprName) -> Option<Fault> {
    let (module, scope) = (spot.module, spot.place.scope);
    let is_for_typing =
        |it: &Binding| matches!(*it, Binding::Import(at) if module.imports[at].site.typing_only);
    let fault = match (module.lookup(&name.id, scope), module.scopes[scope].kind) {
        ([], _) => Fault::Undefined,
        (all, _) if all.iter().all(is_for_typing) => Fault::OnlyForTyping,
        _ if !module.reaching(name, scope).is_empty() => return None,
        (_, ScopeKind::Function(_)) => return Some(Fault::NotYetLocal),
        (_, ScopeKind::Module) => Fault::NotYetGlobal,
        _ => return None,
    };
    (!plugin.python.has_builtin(&name.id)).then_some(fault)
}

/// The names that the plugin sets on a module, such as `builtins`.
fn injected<'p>(code: &Code<'p>) -> FxHashSet<&'p str> {
    let of_file = |&(_, module): &(_, &'p Module<'p>)| {
        let stores =
            module.stores.iter().filter(move |it| module.qualify(it.target, it.scope).is_some());
        let set =
            module.calls.iter().filter(|call| call.name == "setattr").filter_map(|call| match call
                .argument(
                "name", 1,
            )? {
                Expr::StringLiteral(name) => Some(name.value.to_str()),
                _ => None,
            });
        stores.filter_map(|it| Some(it.target.as_attribute_expr()?.attr.as_str())).chain(set)
    };
    code.files.iter().flat_map(of_file).collect()
}

fn may_be_imported(code: &Code, plugin: &Plugin, spot: Spot, name: &str) -> bool {
    let mut stars = spot.file.imports().filter(|(import, _)| import.name == Some("*"));
    stars.any(|(_, from)| {
        !matches!(from.target, Target::A0 | Target::Own(_))
            || !from.support.on_target
            || plugin.names.support(code.a0, &join(&from.module, name)).on_target
    })
}

/// A visible name that `name` may misspell. A variable comes before a class of nearly its name.
fn similar<'p>(spot: Spot<'p>, name: &str) -> Option<&'p str> {
    let scopes = spot.module.enclosing(spot.place.scope).map(|it| &spot.module.scopes[it]);
    let scopes = scopes.filter(|it| !matches!(it.kind, ScopeKind::Class(_)));
    let visible =
        scopes.flat_map(|it| it.bindings.keys().copied()).chain(["False", "None", "True"]);
    let is_capital = |name: &str| name.starts_with(char::is_uppercase);
    let (alike, others): (Vec<_>, Vec<_>) =
        visible.partition(|it| is_capital(it) == is_capital(name));
    a0kit_text::nearest(name, alike).or_else(|| a0kit_text::nearest(name, others))
}

fn failure(code: &Code, plugin: &Plugin, spot: Spot, name: &str, fault: &Fault) -> Failure {
    let module = spot.module;
    let (fault, help, exception) = match fault {
        Fault::Undefined => {
            let help = match code.may_suggest().then(|| similar(spot, name)).flatten() {
                _ if plugin.python.provides(name) => format!("add `import {name}`"),
                Some(near) => format!("did you mean `{near}`?"),
                None => "define it, import it, or pass it as an argument".into(),
            };
            ("is not defined", help, "NameError")
        }
        Fault::OnlyForTyping => {
            let help = if spot.node.site.annotation {
                "put the annotation in quotes"
            } else {
                "import it where it is used"
            };
            ("is imported only under `if TYPE_CHECKING`", help.into(), "NameError")
        }
        Fault::NotYetLocal => {
            let help = if module.lookup(name, Module::TOP).is_empty() {
                "give it a value first".into()
            } else {
                format!(
                    "to use the file's `{name}`, rename the function's own or add `global {name}`"
                )
            };
            ("is a variable of this function and has no value yet", help, "UnboundLocalError")
        }
        Fault::NotYetGlobal => {
            ("is defined only further down", "define it first".into(), "NameError")
        }
    };
    Failure { exception, fault: format!("`{name}` {fault}"), help, subject: Subject::Fixed }
}
