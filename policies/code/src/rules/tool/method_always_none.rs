//! `tool/method-always-none`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::ast::{BoolOp, Expr};
use python::{FxHashSet, Module, Node, Scope, ScopeId, ScopeKind, span};
use types::Type;

use crate::plugin::{File, Plugin, Target};
use crate::releases::{self, Support, lower_if_facts_are_inexact};
use crate::typed::{Code, Spot};

pub const RULE: Rule = Rule {
    id: "tool/method-always-none",
    summary: "A tool chooses what to do by `self.method`, which A0 no longer sets",
    explanation: "\
Up to A0 1.13, a call of `notes:list` ran the tool `notes` with `self.method` set to `\"list\"`. \
Since 1.14 `self.method` is always `None`, and `\"list\"` arrives as the argument `action`. A tool \
that looks only at `self.method` then answers every call in the same way.

Read both, as in the second example, and the tool works on every release. Until then the plugin's \
range of releases ends at 1.13.",
    bad: &[(
        "tools/notes.py",
        "from helpers.tool import Tool\n\nclass Notes(Tool):\n    async def execute(self, **kwargs):\n        if self.method == \"list\": ...\n",
    )],
    good: &[(
        "tools/notes.py",
        "from helpers.tool import Tool\n\nclass Notes(Tool):\n    async def execute(self, **kwargs):\n        if (self.method or self.args.get(\"action\")) == \"list\": ...\n",
    )],
    check,
    ..Rule::STATIC
};

const TOOL: &str = "helpers.tool.Tool";

/// These only show a call to the user.
const LOGGING_METHODS: [&str; 3] = ["after_execution", "before_execution", "get_log_object"];

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let facts = a0.lookup("argument-type", "tool/method");
    let unset = Support::of(facts.iter().filter(|fact| Type::parse(&fact.detail) == Type::None));
    let (code, mut judged) = (&Code::new(repo, &plugin), FxHashSet::default());
    for spot in code.spots().filter(|spot| chooses_by_method(code, *spot)) {
        let (file, module) = (spot.file, spot.module);
        if !judged.insert(spot.place.file) || reads_argument(module, "action") {
            continue;
        }
        // With another argument to choose by, the tool works unless its prompt teaches the colon.
        if (has_fallback(spot) || reads_argument(module, "method")) && !teaches_colon(repo, file)? {
            continue;
        }
        let imported = file.resolved.iter().filter(|it| matches!(it.target, Target::Own(_)));
        let imported: FxHashSet<_> =
            imported.flat_map(|it| [it.module.clone(), it.full_name()]).collect();
        let has_helper = plugin.parsed().any(|(other, module)| {
            imported.contains(&other.name.dotted) && reads_argument(module, "action")
        });
        let is_handed_on =
            has_helper && matches!(spot.node.parent, Some(Expr::Call(_) | Expr::BoolOp(_)));
        let place = span(spot.node.expr);
        if !is_handed_on {
            let reason = || "relies on `self.method`, which is always `None` there".to_owned();
            Support::ALL.without(unset).bound(a0, reason, &file.path, place.start);
        }
        if unset.on_target {
            let target = releases::target(a0);
            let finding = Finding::new(format!("`self.method` is always `None` in {target}, so the tool cannot tell its methods apart"))
                .span(&file.path, place)
                .help("use `self.method or self.args.get(\"action\")`, which works on every release");
            repo.report(if is_handed_on {
                finding.lower("a module that it imports reads `action`")
            } else {
                lower_if_facts_are_inexact(a0, code.lower_if_unused(spot, finding))
            });
        }
    }
    Ok(())
}

fn chooses_by_method<'p>(code: &Code<'p>, spot: Spot<'p>) -> bool {
    let Expr::Attribute(read) = spot.node.expr else { return false };
    let logs = |scope: ScopeId| matches!(spot.module.scopes[scope].kind, ScopeKind::Function(it) if LOGGING_METHODS.contains(&it.name.as_str()));
    let is_chosen_by = || match spot.node.parent {
        // It may be part of the name of the method to call.
        Some(Expr::FString(_)) => spot.module.calls.iter().any(|call| {
            call.name == "getattr"
                && call
                    .node
                    .arguments
                    .args
                    .get(1)
                    .is_some_and(|name| !name.is_string_literal_expr())
        }),
        Some(Expr::Dict(_) | Expr::If(_)) => false,
        Some(_) => true,
        None => !spot.node.statement.is_if_stmt(),
    };
    if read.attr.as_str() != "method"
        || !read.ctx.is_load()
        || read.value.as_name_expr().is_none_or(|it| it.id != "self")
    {
        return false;
    }
    let owner = code.type_of(spot, &read.value);
    code.program.owners(&owner).iter().any(|class| **class == *TOOL)
        && !code.program.provides(&owner, "method")
        && !spot.module.enclosing(spot.place.scope).any(logs)
        && is_chosen_by()
}

/// `self.method or operation`
fn has_fallback(spot: Spot) -> bool {
    let Some(Expr::BoolOp(either)) = spot.node.parent else { return false };
    let computed = either.values.iter().filter(|it| Type::of_literal(it).is_none());
    either.op == BoolOp::Or && computed.count() > 1
}

fn reads_argument(module: &Module, name: &str) -> bool {
    let is_key = |node: &Node| {
        node.expr.as_string_literal_expr().is_some_and(|it| it.value == *name)
            && matches!(
                node.parent,
                Some(Expr::Call(_) | Expr::Subscript(_) | Expr::Tuple(_) | Expr::List(_))
            )
    };
    let takes = |scope: &Scope| matches!(scope.kind, ScopeKind::Function(it) if it.name.as_str() == "execute" && it.parameters.includes(name));
    module.nodes.iter().any(is_key) || module.scopes.iter().any(takes)
}

/// Whether a prompt shows a call such as `"notes:list"`.
fn teaches_colon(repo: &Repo, tool: &File) -> Outcome<bool> {
    let call = format!("\"{}:", tool.stem());
    let mut prompts =
        repo.shipped()?.filter(|(inner, _)| inner.contains("prompts/") && inner.ends_with(".md"));
    Ok(prompts
        .any(|(_, entry)| repo.text_lossy(&entry.path).is_ok_and(|text| text.contains(&call))))
}
