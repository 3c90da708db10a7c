//! `extension/async-at-sync-point`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::{Module, ScopeKind, span};

use crate::plugin::Plugin;
use crate::plugin::extensions::{BASE, Extension};
use crate::releases::{self, Support, lower_if_facts_are_inexact};

pub const RULE: Rule = Rule {
    id: "extension/async-at-sync-point",
    summary: "`execute` is async where A0 calls synchronously",
    explanation: "\
At some points A0 cannot await, and raises when an extension returns a coroutine. At `agent_init` \
that stops every new chat, for as long as the plugin is enabled. The points around an `@extensible` \
function are synchronous when the function is.

Make `execute` a plain function, and hand slow work to a task. A plain `execute` works at every \
point.",
    bad: &[(
        "extensions/python/agent_init/_50_greet.py",
        "from helpers.extension import Extension\n\nclass Greet(Extension):\n    async def execute(self, **kwargs): ...\n",
    )],
    good: &[(
        "extensions/python/monologue_start/_50_greet.py",
        "from helpers.extension import Extension\n\nclass Greet(Extension):\n    async def execute(self, **kwargs): ...\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    for Extension { file, point } in plugin.extensions() {
        let callers = plugin.callers(repo, point);
        if callers.synchronous == Support::NONE {
            continue;
        }
        let Some(class) = plugin.subclasses(a0, file, BASE).pop() else { continue };
        let Some(execute) = plugin.definition(file, Module::TOP, class, "execute") else {
            continue;
        };
        let ScopeKind::Function(function) = execute.module.scopes[execute.scope].kind else {
            continue;
        };
        if !function.is_async {
            continue;
        }
        let (path, place) = (&execute.file.path, span(&function.name));
        let awaited = callers.any.without(callers.synchronous);
        let is_decorated = !function.decorator_list.is_empty();
        if !is_decorated {
            awaited.require(a0, &format!("is async at `{point}`"), path, place.start);
        }
        if callers.synchronous.on_target {
            let target = releases::target(a0);
            let message = format!(
                "{target} calls `{point}` synchronously, and raises when `execute` is async"
            );
            let finding =
                Finding::new(message).span(path, place).help("drop `async` from `execute`");
            repo.report(if is_decorated {
                finding.lower("its decorator may make it synchronous")
            } else {
                lower_if_facts_are_inexact(a0, finding)
            });
        }
    }
    Ok(())
}
