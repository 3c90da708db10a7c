//! `python/unsupported-operation`

use std::ptr;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::ast::{Expr, Operator};
use python::{Node, span};
use types::{Callee, Origin, Signature, Type, is_builtin};

use crate::plugin::Plugin;
use crate::releases::{Support, lower_if_facts_are_inexact};
use crate::typed::{Code, Failure, Findings, Spot, Subject, called_name, iterates, last_parts};

pub const RULE: Rule = Rule {
    id: "python/unsupported-operation",
    summary: "A value is awaited, called, indexed, iterated or added, and cannot be",
    explanation: "\
The line raises `TypeError` when it runs. The usual causes are `await` before a plain function, \
brackets that are missing after a function or that follow a value, `loop_data[\"name\"]` in \
place of `loop_data.name`, and a number or a list that is added to a text.

Only values whose type is plain to see are checked. `await` before a plain function of A0 whose \
result is not known is a warning.",
    bad: &[(
        "tools/warn.py",
        "from helpers.tool import Tool\n\nclass Warn(Tool):\n    async def execute(self, **kwargs):\n        await self.agent.hist_add_warning(\"Careful\")\n",
    )],
    good: &[(
        "tools/warn.py",
        "from helpers.tool import Tool\n\nclass Warn(Tool):\n    async def execute(self, **kwargs):\n        self.agent.hist_add_warning(\"Careful\")\n",
    )],
    check,
    ..Rule::STATIC
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Await,
    Call,
    Index,
    AssignItem,
    Iterate,
}

impl Operation {
    /// What the code around a node does to it.
    fn on(node: &Node) -> Option<Self> {
        match node.parent {
            _ if iterates(node) => Some(Self::Iterate),
            Some(Expr::Await(_)) => Some(Self::Await),
            Some(Expr::Call(call)) if ptr::eq(&*call.func, node.expr) => Some(Self::Call),
            Some(Expr::Subscript(item))
                if ptr::eq(&*item.value, node.expr) && !item.ctx.is_del() =>
            {
                Some(if item.ctx.is_store() { Self::AssignItem } else { Self::Index })
            }
            _ => None,
        }
    }

    /// Any of these methods allows it.
    fn methods(self) -> &'static [&'static str] {
        match self {
            Self::Await => &["__await__"],
            Self::Call => &["__call__"],
            Self::Index => &["__getitem__"],
            Self::AssignItem => &["__setitem__"],
            Self::Iterate => &["__iter__", "__getitem__"],
        }
    }

    fn refusal(self) -> &'static str {
        match self {
            Self::Await => "cannot be awaited",
            Self::Call => "cannot be called",
            Self::Index => "cannot be indexed",
            Self::AssignItem => "takes no assignment to an item",
            Self::Iterate => "cannot be iterated",
        }
    }
}

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let (code, mut findings) = (&Code::new(repo, &plugin), Findings::default());
    for spot in code.spots() {
        if let Some(failure) = added_to_text(code, spot) {
            findings.add(spot, failure.fault.clone(), || spot.judge(code, failure));
        }
        let Some(operation) = Operation::on(spot.node) else { continue };
        let (expr, ty) = (spot.node.expr, code.type_of(spot, spot.node.expr));
        let allows = |ty: &Type| operation.methods().iter().any(|it| code.program.supports(ty, it));
        let callee = expr.as_call_expr().and_then(|call| code.program.callee(spot.place, call));
        match callee.filter(|it| operation == Operation::Await && it.class.is_none()) {
            Some(callee) => {
                let may_be_awaited = |it: &Signature| it.is_async || allows(&it.returns);
                let subject = spot.fit(code, &callee, "with `await`", may_be_awaited);
                let is_certain = !may_be_awaited(&callee.signature);
                if is_certain
                    || subject != Subject::Fixed && !ty.is_known() && !callee.signature.is_async
                {
                    findings.add(spot, callee.name.to_string(), || {
                        not_async(code, spot, &callee, subject, is_certain)
                    });
                }
            }
            // A variable that holds `None` is often set where that cannot be seen, and a coroutine
            // is `python/unawaited-coroutine`'s finding.
            None if ty == Type::None && !expr.is_call_expr()
                || matches!(ty.present(), Type::Coroutine(_)) => {}
            None if allows(&ty) => {}
            None => {
                let Some(fault) = described(&ty).map(|it| format!("{it} {}", operation.refusal()))
                else {
                    continue;
                };
                findings
                    .add(spot, fault.clone(), || unsupported(code, spot, operation, &ty, fault));
            }
        }
    }
    findings.report(repo);
    Ok(())
}

fn added_to_text<'p>(code: &Code<'p>, spot: Spot<'p>) -> Option<Failure> {
    let sum = spot.node.expr.as_bin_op_expr().filter(|it| it.op == Operator::Add)?;
    let [left, right] = [&sum.left, &sum.right].map(|it| code.type_of(spot, it));
    let other = if left.is_a("str") {
        right.class()?
    } else {
        left.class().filter(|_| right.is_a("str"))?
    };
    (is_builtin(other) && **other != *"str").then(|| Failure {
        exception: "TypeError",
        fault: format!("`+` cannot join a `str` and an object of the class `{other}`"),
        help: "use an f-string to make a text, or `append` to add to a list".into(),
        subject: Subject::Fixed,
    })
}

fn not_async(
    code: &Code,
    spot: Spot,
    callee: &Callee,
    subject: Subject,
    is_certain: bool,
) -> Option<Finding> {
    let fault = format!("`{}` is not async{}", called_name(callee), subject.on_target(code));
    let help = if is_certain {
        subject.advise(code, "drop the `await`".into())
    } else {
        "drop the `await`".into()
    };
    let finding =
        spot.judge(code, Failure { exception: "TypeError", fault: fault.clone(), help, subject })?;
    let finding = finding.span(&spot.file.path, span(spot.node.parent?));
    Some(match subject {
        _ if !is_certain => Finding { message: fault, ..finding }
            .lower("it may return something that can be awaited"),
        Subject::Fixed => finding,
        Subject::A0(_) => lower_if_facts_are_inexact(code.a0, finding),
    })
}

fn described(ty: &Type) -> Option<String> {
    Some(match ty.present() {
        Type::None => "this gives `None`, which".into(),
        Type::Instance { class, .. } => {
            format!("an object of the class `{}`", last_parts(class, 1))
        }
        Type::Function { function, .. } => {
            format!("the function `{}`", last_parts(&function.name, 1))
        }
        Type::Module(name) => format!("the module `{}`", last_parts(name, 1)),
        _ => return None,
    })
}

fn unsupported(
    code: &Code,
    spot: Spot,
    operation: Operation,
    ty: &Type,
    fault: String,
) -> Option<Finding> {
    let is_a0s =
        code.program.owners(ty).first().is_some_and(|it| code.program.origin(it) == Origin::A0);
    let help = match (ty.present(), operation) {
        (Type::Function { .. }, _) => "call it: put `()` after its name",
        (Type::Module(_), _) => "use a function or a class that is in the module",
        (Type::None, _) => "make the function return a value",
        (_, Operation::Await) => "drop the `await`",
        (_, Operation::Call) => "drop the brackets after it",
        _ if is_a0s => "use its attributes, as in `object.name`",
        _ => "use a list or a dict here",
    };
    let subject = if is_a0s { Subject::A0(Support::NONE) } else { Subject::Fixed };
    let finding =
        spot.judge(code, Failure { exception: "TypeError", fault, help: help.into(), subject })?;
    Some(if is_a0s { lower_if_facts_are_inexact(code.a0, finding) } else { finding })
}
