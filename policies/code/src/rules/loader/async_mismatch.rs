//! `loader/async-mismatch`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::span;

use crate::plugin::{Body, Kind, Kinds, Override, Plugin, Role};
use crate::releases::lower_if_facts_are_inexact;
use crate::rules::{HANDLER, with_async, without_async};

pub const RULE: Rule = Rule {
    id: "loader/async-mismatch",
    summary: "A method that A0 awaits is not async, or the other way round",
    explanation: "\
A0 awaits `execute` of a tool and `process` of an API handler. With a plain `def`, every call ends \
in a `TypeError`, and the handler answers 500. Methods such as `get_methods` and `requires_auth` \
are the other way round: A0 takes the coroutine for their answer.

Declare the method as the base class does. `check --fix` does that when nothing else calls it.",
    bad: &[(
        "api/ping.py",
        "from helpers.api import ApiHandler\n\nclass Ping(ApiHandler):\n    def process(self, input, request):\n        return {}\n",
    )],
    good: &[HANDLER],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    for method in plugin.overrides(repo) {
        let Override { entry, definition, function, ref call, .. } = method;
        // An extension may be either, but see `extension/async-at-sync-point`.
        if function.is_async == call.is_async || matches!(entry.role, Role::Extension(_)) {
            continue;
        }
        let (name, body) = (&call.method, Body::of(function));
        let at_name =
            |message| Finding::new(message).span(&definition.file.path, span(&function.name));
        if function.is_async {
            let finding = at_name(format!("A0 does not await `{name}`, so its body never runs"));
            repo.report(lower_if_facts_are_inexact(a0, without_async(repo, finding, definition)));
            continue;
        }
        let kinds = Kinds::new(&plugin, a0, &method.lineage);
        let values = body.returns.iter().map(|it| it.value.as_ref());
        let results: Vec<_> = values
            .map(|it| it.map_or(Some(Kind::Nothing), |it| kinds.of(definition, it)))
            .collect();
        let finding = at_name(format!("A0 awaits `{name}`, so each call raises `TypeError`"));
        if results.iter().flatten().any(|it| *it != Kind::Coroutine) || results.is_empty() {
            repo.report(lower_if_facts_are_inexact(a0, with_async(finding, definition)));
        } else if results.contains(&None) {
            let finding = finding.help(format!("write `async def {name}`"));
            repo.report(finding.lower("what it returns may be a coroutine"));
        }
    }
    Ok(())
}
