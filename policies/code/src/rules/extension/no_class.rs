//! `extension/no-class`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::plugin::{Entry, Plugin, Role};
use crate::releases::lower_if_facts_are_inexact;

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
    for entry in plugin.entries(repo).into_iter().filter(|it| matches!(it.role, Role::Extension(_)))
    {
        let Entry { file, module, role } = entry;
        if file.is_imported || !plugin.subclasses(a0, file, role.base()).is_empty() {
            continue;
        }
        let execute = entry.defines("execute");
        let place = execute.clone().or_else(|| entry.first_unused());
        let finding = Finding::new(
            "this file has no subclass of `Extension`, so A0 calls nothing in it",
        )
        .span(&file.path, place.clone().unwrap_or_default())
        .help(
            "put the code in `execute` of a class that derives from `helpers.extension.Extension`",
        );
        repo.report(match (execute, place) {
            (None, _) if file.is_named => finding.lower("the plugin may load it by its path"),
            (_, None) if !module.calls.is_empty() => {
                finding.lower("it may do its work when it is imported")
            }
            _ => lower_if_facts_are_inexact(a0, finding),
        });
    }
    Ok(())
}
