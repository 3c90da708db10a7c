//! `extension/async-at-sync-point`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::{Module, span};

use crate::plugin::extensions::Extension;
use crate::plugin::{Plugin, Role};
use crate::releases::{self, Support, lower_if_facts_are_inexact};
use crate::rules::without_async;

pub const RULE: Rule = Rule {
    id: "extension/async-at-sync-point",
    summary: "`execute` is async where A0 calls synchronously",
    explanation: "\
At some points A0 cannot await, and raises when an extension returns a coroutine. At `agent_init` \
that stops every new chat, for as long as the plugin is enabled. The points around an `@extensible` \
function are synchronous when the function is.

Make `execute` a plain function, and hand slow work to a task. A plain `execute` works at every \
point. `check --fix` drops `async` if the method awaits nothing.",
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
        let Some(class) = plugin.subclasses(a0, file, Role::Extension(point).base()).pop() else {
            continue;
        };
        let Some(execute) = plugin.definition(file, Module::TOP, class.name, "execute") else {
            continue;
        };
        let Some(function) = execute.function() else { continue };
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
            let finding = Finding::new(message).span(path, place);
            repo.report(if is_decorated {
                let finding = finding.help("drop `async` from `execute`");
                finding.lower("its decorator may make it synchronous")
            } else {
                lower_if_facts_are_inexact(a0, without_async(repo, finding, execute))
            });
        }
    }
    Ok(())
}
