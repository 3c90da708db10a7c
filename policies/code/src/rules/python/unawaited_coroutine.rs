//! `python/unawaited-coroutine`

use std::ptr;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::ast::{Expr, Stmt};
use python::{Node, ScopeKind, span};
use types::{Callee, Origin, Place, Type};

use crate::plugin::Plugin;
use crate::releases::{Support, lower_if_facts_are_inexact};
use crate::typed::{Code, Findings, Readers, Spot, Subject, called_name, iterates};

pub const RULE: Rule = Rule {
    id: "python/unawaited-coroutine",
    summary: "An async function is called and never awaited",
    explanation: "\
Calling an async function only makes a coroutine. Without `await` the function never runs, and code \
that expects its result gets the coroutine. Put `await` before the call. In a plain function, hand \
the coroutine to `asyncio.create_task` or `asyncio.run`.

It is only a warning for a function of A0 that returns nothing, such as `set_progress`, because the \
plugin may work well enough without it. A coroutine is not reported if it is stored or passed on, \
because other code may await it.",
    bad: &[(
        "tools/work.py",
        "from helpers.tool import Tool\n\nclass Work(Tool):\n    async def execute(self, **kwargs):\n        self.set_progress(\"Working\")\n",
    )],
    good: &[(
        "tools/work.py",
        "from helpers.tool import Tool\n\nclass Work(Tool):\n    async def execute(self, **kwargs):\n        await self.set_progress(\"Working\")\n",
    )],
    check,
    ..Rule::STATIC
};

/// Each assignment looks at every read of its variable, so their number must be bounded.
const MAX_READS: usize = 32;

/// A0 awaits these once, and uses what that gives.
const AWAITED_BY_A0: [&str; 2] = ["execute", "process"];

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let code = &Code::new(repo, &plugin);
    let (readers, mut findings) = (Readers::new(code), Findings::default());
    for spot in code.spots() {
        let Some(call) = spot.node.expr.as_call_expr() else { continue };
        let Some(callee) = code.program.callee(spot.place, call) else { continue };
        let may_matter =
            callee.signature.is_async || code.program.origin(&callee.name) == Origin::A0;
        if !may_matter || !is_never_awaited(code, &readers, spot) {
            continue;
        }
        let subject = spot.fit(code, &callee, "without `await`", |it| !it.is_async);
        if callee.signature.is_async {
            findings
                .add(spot, callee.name.to_string(), || Some(finding(code, spot, &callee, subject)));
        }
    }
    findings.report(repo);
    Ok(())
}

fn finding(code: &Code, spot: Spot, callee: &Callee, subject: Subject) -> Finding {
    let (name, target, site) = (called_name(callee), subject.on_target(code), spot.node.site);
    let help = match spot.module.scopes[site.scope].kind {
        ScopeKind::Function(function) if function.is_async => "put `await` before the call",
        _ => "await it in an async function, or hand it to `asyncio.create_task` or `asyncio.run`",
    };
    let finding = Finding::new(format!(
        "`{name}` is async{target} and is not awaited, so the call does nothing"
    ))
    .span(&spot.file.path, span(spot.node.expr))
    .help(subject.advise(code, help.into()));
    let is_optional =
        site.fallback_of.is_some() || site.conditional && code.probes(spot).tells_releases_apart;
    match subject {
        Subject::Fixed => code.lower_if_unused(spot, finding),
        Subject::A0(works) if works != Support::NONE && is_optional => {
            finding.lower("this branch may be meant for another release of A0")
        }
        Subject::A0(_) if callee.signature.returns == Type::None => {
            finding.lower("nothing raises, and the plugin may do without it")
        }
        Subject::A0(_) => lower_if_facts_are_inexact(code.a0, code.lower_if_unused(spot, finding)),
    }
}

fn is_never_awaited<'p>(code: &Code<'p>, readers: &Readers<'p>, spot: Spot<'p>) -> bool {
    let target = match (spot.node.parent, spot.node.statement) {
        (None, Stmt::Assign(assign)) if let [only] = &assign.targets[..] => only,
        (None, Stmt::AnnAssign(assign)) => &*assign.target,
        _ => return is_used_up(code, spot, spot.node),
    };
    match target {
        Expr::Name(name) => readers.of(spot, &name.id).is_some_and(|reads| {
            reads.len() <= MAX_READS && reads.iter().all(|read| is_used_up(code, spot, read))
        }),
        other => other.is_tuple_expr(),
    }
}

/// Whether the value of a node goes where nothing can await it.
fn is_used_up<'p>(code: &Code<'p>, spot: Spot<'p>, node: &'p Node<'p>) -> bool {
    let is_node = |expr: &Expr| ptr::eq(expr, node.expr);
    match node.parent {
        _ if iterates(node) => true,
        None => match (node.statement, spot.module.scopes[node.site.scope].kind) {
            (Stmt::Return(_), ScopeKind::Function(function)) => {
                function.is_async && AWAITED_BY_A0.contains(&function.name.as_str())
            }
            (statement, _) => {
                matches!(statement, Stmt::Expr(_) | Stmt::If(_) | Stmt::While(_) | Stmt::Assert(_))
            }
        },
        Some(Expr::Attribute(read)) => {
            !["close", "send", "throw", "cr_", "__"].iter().any(|it| read.attr.starts_with(it))
        }
        Some(Expr::Subscript(item)) => is_node(&item.value),
        Some(Expr::If(choice)) => is_node(&choice.test),
        Some(Expr::BoolOp(either)) => !either.values.last().is_some_and(is_node),
        Some(
            Expr::UnaryOp(_)
            | Expr::BinOp(_)
            | Expr::Compare(_)
            | Expr::FString(_)
            | Expr::Starred(_),
        ) => true,
        Some(Expr::Call(call)) => {
            let callee = code.program.callee(Place { scope: node.site.scope, ..spot.place }, call);
            let takes_data = callee.is_some_and(|callee| {
                let pairs = callee.signature.pairs(&call.arguments);
                pairs.iter().any(|(parameter, value)| {
                    is_node(value) && !code.program.supports(&parameter.annotation, "__await__")
                })
            });
            takes_data
                || call.func.as_name_expr().is_some_and(|it| it.id == "str" || it.id == "print")
        }
        Some(_) => false,
    }
}
