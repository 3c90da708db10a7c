//! `tool/no-class`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::plugin::{Entry, Plugin, Prompts, Role};
use crate::releases::lower_if_facts_are_inexact;
use crate::rules::TOOL;

pub const RULE: Rule = Rule {
    id: "tool/no-class",
    summary: "A tool's file has no `Tool` subclass",
    explanation: "\
When the model calls a tool, A0 takes a subclass of `helpers.tool.Tool` from `tools/<name>.py`. If \
the file has none, A0 tells the model that the tool does not exist. Wrap the code in such a class.

A file counts as a tool if a prompt describes it, or if it defines `execute` and no other file \
imports it.",
    bad: &[("tools/greet.py", "async def execute(**kwargs): ...\n")],
    good: &[TOOL],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let descriptions = Prompts::new(repo).descriptions()?;
    for entry in plugin.entries(repo).into_iter().filter(|it| it.role == Role::Tool) {
        let Entry { file, module, role } = entry;
        let (name, execute) = (file.stem(), entry.defines("execute"));
        let is_described = descriptions
            .about(name)
            .any(|it| it.examples_of(name).next().is_some() || it.examples.is_empty());
        let looks_like_one = execute.is_some() && !file.is_imported && !file.is_shared_base();
        if !is_described && !looks_like_one || !plugin.subclasses(a0, file, role.base()).is_empty()
        {
            continue;
        }
        let message = format!("this file has no subclass of `Tool`, so A0 knows no tool `{name}`");
        let finding = Finding::new(message)
            .span(&file.path, execute.or_else(|| entry.first_unused()).unwrap_or_default())
            .help("put the code in `execute` of a class that derives from `helpers.tool.Tool`");
        repo.report(match () {
            _ if plugin.supplies_tools() => finding.lower("the plugin may hand A0 the tool itself"),
            _ if !is_described && module.is_script => finding.lower("it may be only a script"),
            _ => lower_if_facts_are_inexact(a0, finding),
        });
    }
    Ok(())
}
