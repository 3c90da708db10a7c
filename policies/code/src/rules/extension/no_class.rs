//! `extension/no-class`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::{Module, ScopeKind, span};

use crate::plugin::Plugin;
use crate::plugin::extensions::{BASE, Extension};
use crate::releases::{Support, lower_if_facts_are_inexact};

pub const RULE: Rule = Rule {
    id: "extension/no-class",
    summary: "A Python extension has no `Extension` subclass",
    explanation: "\
A0 takes one subclass of `helpers.extension.Extension` from each file at an extension point and \
calls its `execute`. A file with only functions, or with a class that does not derive from it, is \
skipped without a word, and the feature is dead. Wrap the code in such a class.

The class may come from another file of the plugin. A helper that the plugin imports is not \
reported, though it belongs in `helpers/`: A0 runs every file at a point.",
    bad: &[("extensions/python/agent_init/_50_greet.py", "def execute(agent, **kwargs): ...\n")],
    good: &[(
        "extensions/python/agent_init/_50_greet.py",
        "from helpers.extension import Extension\n\nclass Greet(Extension):\n    def execute(self, **kwargs): ...\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    for Extension { file, point } in plugin.extensions().filter(|it| !it.file.is_used) {
        let Some(module) = file.module() else { continue };
        // At a point that nothing calls, `extension/unknown-point` says why the file is dead.
        if !plugin.subclasses(a0, file, BASE).is_empty()
            || plugin.callers(repo, point).any == Support::NONE
        {
            continue;
        }
        let finding = Finding::new(
            "this file has no subclass of `Extension`, so A0 calls nothing in it",
        )
        .span(&file.path, meant_to_run(module).unwrap_or_default())
        .help(
            "put the code in `execute` of a class that derives from `helpers.extension.Extension`",
        );
        repo.report(match meant_to_run(module) {
            None if !module.calls.is_empty() => {
                finding.lower("it may do its work when it is imported")
            }
            _ => lower_if_facts_are_inexact(a0, finding),
        });
    }
    Ok(())
}

/// The name of the function or class that the author probably expects A0 to call.
fn meant_to_run(module: &Module) -> Option<std::ops::Range<usize>> {
    let top = module.scopes.iter().filter(|scope| scope.parent == Some(Module::TOP));
    let names = top.filter_map(|scope| match scope.kind {
        ScopeKind::Class(class) => Some(&class.name),
        ScopeKind::Function(function) => Some(&function.name),
        _ => None,
    });
    names
        .filter(|name| !module.reads.contains(&name.as_str()))
        .min_by_key(|it| it.as_str() != "execute")
        .map(span)
}
