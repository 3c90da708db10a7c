//! `loader/missing-method`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::is_typo;
use python::ast::{Expr, Identifier};
use python::{ScopeKind, span};

use crate::plugin::{Definition, Entry, LoaderCall, Member, Plugin, Role};
use crate::releases::lower_if_facts_are_inexact;
use crate::rules::HANDLER;

pub const RULE: Rule = Rule {
    id: "loader/missing-method",
    summary: "A tool, an API handler or an extension lacks the method that A0 calls",
    explanation: "\
A0 calls `execute` of a tool or an extension, and `process` of an API handler. The base classes \
have empty ones, so nothing complains when yours has another name: the extension does nothing, the \
handler answers `null`, and the tool fails after the call. Rename the method.

`check --fix` corrects an evident typo.",
    bad: &[(
        "api/ping.py",
        "from helpers.api import ApiHandler\n\nclass Ping(ApiHandler):\n    async def handle(self, input, request): ...\n",
    )],
    good: &[HANDLER],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    for entry in plugin.entries(repo).into_iter().filter(|it| !it.file.is_shared_base()) {
        let Some(lineage) = plugin.loaded_class(a0, entry) else { continue };
        let Some(class) = lineage.own().filter(|it| it.file.path == entry.file.path) else {
            continue;
        };
        let is_inherited = |method: &str| matches!(lineage.member(&plugin, a0, method), Member::A0(it) if it == entry.role.base());
        let mut calls = LoaderCall::all(a0, entry.role.base());
        let Some(LoaderCall { method, .. }) = calls.find(|call| call.is_abstract) else { continue };
        // It is `handle_request` that calls `process`.
        let is_bypassed = entry.role == Role::Handler && !is_inherited("handle_request");
        if !is_inherited(&method) || is_bypassed || is_assigned(entry, &method) {
            continue;
        }
        let Some(finding) = missing(entry, class, &method) else { continue };
        let is_empty = class.module.scopes[class.scope].bindings.is_empty();
        repo.report(match entry.role {
            _ if entry.file.is_imported => finding.lower("it may be only a base class for others"),
            Role::Extension(_) if is_empty => finding.lower("it may be meant to hide another"),
            Role::Extension(_) if !is_inherited("__init__") => {
                finding.lower("it may do its work in `__init__`")
            }
            _ => lower_if_facts_are_inexact(a0, finding),
        });
    }
    Ok(())
}

fn missing(entry: Entry, class: Definition, method: &str) -> Option<Finding> {
    let (name, path) = (&class.class()?.name, &entry.file.path);
    let effect = match entry.role {
        Role::Tool => "every call of the tool fails",
        Role::Handler => "it answers `null` to every request",
        Role::Extension(_) => "it does nothing",
    };
    let finding = Finding::new(format!("`{name}` has no method `{method}`, so {effect}"));
    let unused: Vec<_> = unused_methods(class).collect();
    Some(match (unused.iter().find(|it| is_typo(it, method)), &unused[..]) {
        (Some(typo), _) => finding
            .span(path, span(*typo))
            .help(format!("rename `{typo}` to `{method}`"))
            .edit(path, span(*typo), method),
        (None, [only]) => {
            finding.span(path, span(*only)).help(format!("rename `{only}` to `{method}`"))
        }
        _ => finding.span(path, span(name)).help(format!("put its code in `{method}`")),
    })
}

fn unused_methods<'p>(class: Definition<'p>) -> impl Iterator<Item = &'p Identifier> {
    let scopes = class.module.scopes.iter().filter(move |it| it.parent == Some(class.scope));
    scopes.filter_map(move |scope| {
        let ScopeKind::Function(function) = scope.kind else { return None };
        let is_used = class.module.attributes.iter().any(|(it, _)| it.attr.id == function.name.id);
        let is_special = function.name.starts_with('_') || !function.decorator_list.is_empty();
        (!is_used && !is_special).then_some(&function.name)
    })
}

/// Whether the file gives a class or an instance the method at run time.
fn is_assigned(entry: Entry, method: &str) -> bool {
    let mut targets = entry.module.stores.iter().map(|store| store.target);
    targets.any(|it| matches!(it, Expr::Attribute(it) if it.attr.as_str() == method))
        || entry.module.calls.iter().any(|call| call.name == "setattr")
}
