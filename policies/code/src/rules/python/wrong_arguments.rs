//! `python/wrong-arguments`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use types::{Arguments, Callee, Kind, Mismatch};

use crate::plugin::Plugin;
use crate::releases::lower_if_facts_are_inexact;
use crate::typed::{Code, Failure, Findings, Spot, Subject, called_name};

pub const RULE: Rule = Rule {
    id: "python/wrong-arguments",
    summary: "A call passes arguments that the function does not take, or lacks some",
    explanation: "\
The call raises `TypeError` each time it runs. The help shows the parameters that the function has.

a0kit checks calls into A0, into the plugin's own code and into common parts of the standard \
library. A call that fits only some releases of A0 narrows the range on which the plugin loads. \
A function is not checked if a decorator may change it, if a subclass overrides it or if the \
plugin replaces it. Nor is a call under `except TypeError`.",
    bad: &[("tools/greet.py", "from helpers.tool import Response\n\nResponse(text=\"Hello\")\n")],
    good: &[(
        "tools/greet.py",
        "from helpers.tool import Response\n\nResponse(message=\"Hello\", break_loop=False)\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let (code, mut findings) = (&Code::new(repo, &plugin), Findings::default());
    for spot in code.spots() {
        let Some(call) = spot.node.expr.as_call_expr() else { continue };
        let Some(callee) = code.program.callee(spot.place, call) else { continue };
        let given = Arguments::from(&call.arguments);
        let subject =
            spot.fit(code, &callee, "with these arguments", |it| it.mismatch(&given).is_none());
        let mismatches = callee.signature.mismatches(&given);
        if callee.lacks_self {
            let fault = format!("`{}` has no parameter for `self`", called_name(&callee));
            let help = "add `self` as its first parameter, or mark it `@staticmethod`".into();
            let failure = Failure { exception: "TypeError", fault, help, subject };
            findings.add(spot, callee.name.to_string(), || spot.judge(code, failure));
        } else if let Some(first) = mismatches.first() {
            let cause = format!("{} {first}", callee.name);
            findings.add(spot, cause, || finding(code, spot, &callee, &mismatches, subject));
        }
    }
    findings.report(repo);
    Ok(())
}

fn finding(
    code: &Code,
    spot: Spot,
    callee: &Callee,
    mismatches: &[Mismatch],
    subject: Subject,
) -> Option<Finding> {
    let name = called_name(callee);
    let faults: Vec<_> = mismatches.iter().map(Mismatch::to_string).collect();
    let fault = format!("`{name}` {}{}", faults.join(" and "), subject.on_target(code));
    let names = || callee.signature.parameters.iter().map(|it| &*it.name);
    let near = match &mismatches[0] {
        Mismatch::UnknownKeyword(keyword) => {
            a0kit_text::nearest(keyword, names()).map(|it| (keyword, it))
        }
        _ => None,
    };
    let help = match near {
        Some((_, near)) => format!("did you mean `{near}`?"),
        None => format!("call it as `{name}({})`", parameters(callee)),
    };
    let help = subject.advise(code, help);
    let finding = spot.judge(code, Failure { exception: "TypeError", fault, help, subject })?;
    let is_typo = near.is_some_and(|(keyword, near)| a0kit_text::is_typo(keyword, near));
    Some(match (subject, mismatches) {
        (Subject::Fixed, _) => finding,
        // A later release may take more arguments.
        (Subject::A0(works), [Mismatch::UnknownKeyword(_) | Mismatch::TooMany { .. }])
            if !is_typo =>
        {
            works.lower_if_maybe_new(code.a0, finding)
        }
        _ => lower_if_facts_are_inexact(code.a0, finding),
    })
}

fn parameters(callee: &Callee) -> String {
    let shown = callee.signature.parameters.iter().map(|it| match it.kind {
        Kind::MorePositional => format!("*{}", it.name),
        Kind::MoreKeywords => format!("**{}", it.name),
        kind if it.has_default || kind == Kind::KeywordOnly => format!("{}=…", it.name),
        _ => it.name.to_string(),
    });
    shown.collect::<Vec<_>>().join(", ")
}
